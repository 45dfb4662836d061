"""The jobs in Polars: `with_polars.py JOB INPUT_FOLDER OUTPUT_FILE`."""

import sys
from collections.abc import Callable

import polars as pl


def wordcount(files: str) -> pl.LazyFrame:
    words = pl.scan_lines(files, name="word").select(pl.col("word").str.split(" ").explode())
    return words.group_by("word").len().sort("word")


def maxtemp(files: str, quoted: bool = False) -> pl.LazyFrame:
    schema = {"year": pl.Int32, "temperature": pl.Float32}
    readings = pl.scan_csv(files, has_header=quoted, quote_char='"' if quoted else None, schema=schema)
    return readings.group_by("year").agg(pl.col("temperature").max()).sort("year")


def maxtemp_quoted(files: str) -> pl.LazyFrame:
    return maxtemp(files, quoted=True)


def sort(files: str) -> pl.LazyFrame:
    lines = pl.scan_csv(files, has_header=False, separator="\t", quote_char=None, schema={"line": pl.String})
    return lines.sort("line")


def main(job: str, folder: str, output: str) -> None:
    jobs: dict[str, Callable[[str], pl.LazyFrame]] = {
        "wordcount": wordcount,
        "maxtemp": maxtemp,
        "maxtemp-quoted": maxtemp_quoted,
        "sort": sort,
    }
    query = jobs[job](f"{folder}/*")
    query.sink_csv(output, include_header=False, separator="\t", quote_style="never", engine="streaming")


if __name__ == "__main__":
    main(*sys.argv[1:])
