"""The jobs in Polars: `with_polars.py JOB INPUT_FOLDER OUTPUT_FILE`."""

import sys

import polars as pl


def wordcount(files: str) -> pl.LazyFrame:
    words = pl.scan_lines(files, name="word").select(pl.col("word").str.split(" ").explode())
    return words.group_by("word").len().sort("word")


def maxtemp(files: str) -> pl.LazyFrame:
    readings = pl.scan_csv(files, has_header=False, quote_char=None, schema={"year": pl.Int32, "degrees": pl.Float32})
    return readings.group_by("year").agg(pl.col("degrees").max()).sort("year")


def sort(files: str) -> pl.LazyFrame:
    lines = pl.scan_csv(files, has_header=False, separator="\t", quote_char=None, schema={"line": pl.String})
    return lines.sort("line")


def main(job: str, folder: str, output: str) -> None:
    query = {"wordcount": wordcount, "maxtemp": maxtemp, "sort": sort}[job](f"{folder}/*")
    query.sink_csv(output, include_header=False, separator="\t", quote_style="never", engine="streaming")


if __name__ == "__main__":
    main(*sys.argv[1:])
