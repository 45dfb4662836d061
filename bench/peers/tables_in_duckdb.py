"""DuckDB's part in the benchmark of loads. The key is a file's first column, and names are joined by commas.

generate QUERY FILE           writes what the query selects
sort FILE NAMES FOLDER        sorts the file by its key into another
digest FILE NAMES             prints a sum over its rows that ignores their order
"""

import sys

import duckdb


def source(file: str, names: str) -> str:
    """A file that `dump` wrote has a header, with the columns in another order."""
    columns = {name: "VARCHAR" for name in names.split(",")}
    if file.endswith(".jsonl"):
        return f"read_json('{file}', columns = {columns}, format = 'newline_delimited')"
    if file.endswith("dump.csv"):
        return f"read_csv('{file}', header = true, all_varchar = true)"
    quote = '"' if "quoted" in file else ""
    return f"read_csv('{file}', columns = {columns}, header = false, auto_detect = false, quote = '{quote}')"


def main(action: str, first: str, second: str, folder: str = "") -> None:
    database = duckdb.connect()
    database.execute("SET enable_progress_bar = false")
    if action == "generate":
        quotes = ", force_quote *" if "quoted" in second else ""
        options = "format json" if second.endswith(".jsonl") else f"header false{quotes}"
        database.execute(f"COPY ({first}) TO '{second}' ({options})")
    elif action == "sort":
        database.execute("SET preserve_insertion_order = false")
        query = f"SELECT * FROM {source(first, second)} ORDER BY 1"
        database.execute(f"COPY ({query}) TO '{folder}/sorted.csv' (header false)")
    else:
        fields = ", ".join(f'"{name}"' for name in second.split(","))
        print(database.execute(f"SELECT count(*), sum(hash({fields})) FROM {source(first, second)}").fetchone())


if __name__ == "__main__":
    main(*sys.argv[1:])
