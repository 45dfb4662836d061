"""The jobs in DuckDB: `with_duckdb.py JOB INPUT_FOLDER OUTPUT_FILE [MEMORY_MIB]`."""

import sys

import duckdb

UNQUOTED = "header = false, quote = '', escape = ''"
LINES = f"read_csv($input, columns = {{line: 'VARCHAR'}}, delim = '\t', auto_detect = false, {UNQUOTED})"
QUOTED = r"""header = true, quote = '"', escape = '"', new_line = '\r\n'"""
READINGS = "$input, columns = {year: 'INTEGER', degrees: 'FLOAT'}, auto_detect = false"
HIGHEST = "SELECT year, max(degrees) FROM read_csv({}, {}) GROUP BY year ORDER BY year"

QUERIES = {
    "wordcount": f"""
        SELECT word, count(*) FROM (SELECT unnest(string_split(line, ' ')) AS word FROM {LINES})
        GROUP BY word ORDER BY word""",
    "maxtemp": HIGHEST.format(READINGS, UNQUOTED),
    "maxtemp-quoted": HIGHEST.format(READINGS, QUOTED),
    "sort": f"SELECT line FROM {LINES} ORDER BY line",
}


def main(job: str, folder: str, output: str, memory_mib: str | None = None) -> None:
    database = duckdb.connect()
    database.execute("SET preserve_insertion_order = false")
    if memory_mib:
        database.execute(f"SET memory_limit = '{memory_mib}MiB'")
    copy = f"COPY ({QUERIES[job]}) TO $output (delimiter '\t', header false, quote '', escape '')"
    database.execute(copy, {"input": f"{folder}/*", "output": output})


if __name__ == "__main__":
    main(*sys.argv[1:])
