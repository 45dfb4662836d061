"""Prints what a Thrift server answers to happybase: calls.py PORT TRANSPORT PROTOCOL.

Of an error it prints the class. Automatic timestamps and the names of servers are left out.
"""

import random
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import happybase  # type: ignore[import-not-found, import-untyped, unused-ignore]

types: Any = sys.modules["Hbase_thrift"]

KEYS = [b"a", b"a\x00", b"a1", b"a2", b"a\xff", b"a\xff\xff", b"b", b"b,1", "é".encode(), b"\xff"]
# In Java's order of signed bytes, `f1:` comes before `f:`, and \xc3 before `a`.
FAMILIES = [b"f", b"f1", b"g"]
# No qualifier is empty: a filter that seeks from such a cell makes HBase miss its family's markers.
COLUMNS = [family + b":" + name for family in FAMILIES for name in (b"0", b"a", b"a:b", b"b", b"\xc3\xa9")]
VALUES = [b"", b"1", b"22", b"abc", b"\x00\xff", b"x" * 300]
FILTERS = [
    "KeyOnlyFilter()",
    "FirstKeyOnlyFilter()",
    "PrefixFilter('a')",
    "ColumnPrefixFilter('a')",
    "ColumnPaginationFilter(2, 1)",
    "QualifierFilter(>=, 'binary:b') AND RowFilter(!=, 'substring:1')",
    "ValueFilter(=, 'regexstring:^[0-9]+$') OR FamilyFilter(=, 'binary:g')",
]
WHOLE_ROW_FILTERS = [
    "PageFilter(3)",
    "SingleColumnValueFilter('f', 'a', >, 'binary:1', true, true)",
    "SKIP ValueFilter(!=, 'binary:abc')",
]


def show(call: Callable[..., Any], *args: object, **options: object) -> None:
    try:
        answer = call(*args, **options)
        answer = list(answer) if isinstance(answer, Iterator) else answer
    except Exception as error:
        answer = f"raises {type(error).__name__}"
    name = call.args[0] if isinstance(call, partial) else call.__name__
    print(name, args, options, "->", answer)


def random_calls(table: happybase.Table, dice: random.Random) -> None:
    def maybe(**choices: object) -> dict[str, object]:
        return {name: value for name, value in choices.items() if dice.random() < 0.35}

    def cells() -> dict[bytes, bytes]:
        return {column: dice.choice(VALUES) for column in dice.sample(COLUMNS, dice.randint(1, 6))}

    def batch(steps: list[tuple[bytes, Any]], timestamp: int) -> None:
        with table.batch(timestamp=timestamp) as changes:
            for key, change in steps:
                (changes.put if isinstance(change, dict) else changes.delete)(key, change)

    for step in range(600):
        key, other = dice.sample(KEYS, 2)
        columns = dice.sample(COLUMNS + FAMILIES, dice.randint(1, 4))
        time = dice.randint(max(0, step - 60), step + 5)
        reading = maybe(timestamp=time, include_timestamp=True)
        match dice.randrange(10):
            case 0 | 1:
                show(table.put, key, cells(), timestamp=time)
            case 2:
                show(table.delete, key, timestamp=max(0, time - 30), **maybe(columns=columns))
            case 3:
                show(batch, [(dice.choice(KEYS), dice.choice([cells(), cells(), columns])) for _ in range(5)], time)
            case 4:
                show(table.row, key, **reading, **maybe(columns=columns))
            case 5:
                show(table.rows, dice.choices(KEYS, k=4), **reading, **maybe(columns=columns))
            case 6:
                show(table.cells, key, columns[0], **reading, **maybe(versions=2))
            case _:
                low, high = sorted([key, other])
                # HBase fails some reversed scans that have filters.
                chosen = dice.choice(FILTERS + WHOLE_ROW_FILTERS)
                way: dict[str, Any] = dice.choice([{}, {"reverse": True}, {"filter": chosen}])
                start, stop = (high, low) if "reverse" in way else (low, high)
                rows: dict[str, Any] = dice.choice([maybe(row_start=start, row_stop=stop), {"row_prefix": key[:1]}])
                sizes = maybe(batch_size=2, limit=4, scan_batching=dice.randint(1, 4), sorted_columns=True)
                # HBase tries for a minute before it refuses that.
                if way.get("filter") in WHOLE_ROW_FILTERS:
                    sizes.pop("scan_batching", None)
                show(table.scan, **rows, **way, **sizes, **reading, **maybe(columns=columns))


def other_methods(connection: happybase.Connection, name: bytes) -> None:
    """Methods that happybase does not call, and arguments that it would not send."""
    client = connection.client

    def ask(method: str, *args: object) -> object:
        answer = getattr(client, method)(*args)
        if method.startswith("scannerOpen"):
            rows = [client.scannerGet(answer), client.scannerGetList(answer, 0), client.scannerGetList(answer, 99)]
            rows.append(client.scannerGet(answer))
            client.scannerClose(answer)
            return rows
        if method == "append" or method == "get":
            return [cell.value for cell in answer]
        return (answer.startKey, answer.endKey, answer.version) if method == "getRegionInfo" else answer

    def put(column: bytes, value: bytes | None = b"v") -> object:
        return types.Mutation(column=column, value=value)

    def delete(column: bytes) -> object:
        return types.Mutation(isDelete=True, column=column)

    def add(row: bytes, column: bytes, amount: int) -> object:
        return types.TIncrement(name, row, column, amount)

    rows = [types.BatchMutation(key, [put(b"f:a", key), put(b"g:b", None)]) for key in (b"r1", b"r2", b"s1")]
    calls: list[tuple[Any, ...]] = [
        ("mutateRowsTs", name, rows, 10, {}),
        ("mutateRowTs", name, b"r1", [put(b"f:a", b"new"), delete(b"g")], 20, {}),
        ("mutateRowTs", name, b"gone", [put(b"f:a")], 20, {b"_ttl": (5).to_bytes(8, "big")}),
        ("mutateRowTs", name, b"r1", [put(b"f:a")], -1, {}),
        ("mutateRow", name, b"", [put(b"f:a")], {}),
        ("mutateRow", name, b"r1", [], {}),
        ("mutateRow", name, b"r1", [put(b"x:a")], {}),
        ("mutateRows", name, [], {}),
        ("getRow", name, b"gone", {}),
        ("getRow", name, b"r1", {}),
        ("getRow", name, b"", {}),
        ("getRow", b"no such name", b"r1", {}),
        ("getRowTs", name, b"r1", 20, {}),
        ("getRowTs", name, b"r1", -1, {}),
        ("getRowWithColumns", name, b"r1", [b"x"], {}),
        ("getRows", name, [b"r2", b"none", b"r2"], {}),
        ("getRowsTs", name, [b"r1", b"r2"], 11, {}),
        ("get", name, b"r2", b"f", {}),
        ("getVer", name, b"r1", b"f:a", 5, {}),
        ("getVer", name, b"r1", b"f:a", 0, {}),
        ("getVerTs", name, b"r1", b"f:a", 20, 5, {}),
        ("scannerOpen", name, b"r2", [], {}),
        ("scannerOpenTs", name, b"", [b"f"], 15, {}),
        ("scannerOpenWithStop", name, b"r1", b"s1", [b"f:a"], {}),
        ("scannerOpenWithStop", name, b"r2", b"r2", [], {}),
        ("scannerOpenWithStop", name, b"s1", b"r1", [], {}),
        ("scannerOpenWithStopTs", name, b"", b"r2", [], 15, {}),
        ("scannerOpenWithPrefix", name, b"r", [], {}),
        ("scannerOpenWithScan", name, types.TScan(startRow=b"r2", stopRow=b"r2", reversed=True), {}),
        ("scannerOpenWithScan", name, types.TScan(filterString=b"NoSuchFilter()"), {}),
        ("scannerOpenWithScan", name, types.TScan(filterString=b"PrefixFilter("), {}),
        ("scannerOpenWithScan", name, types.TScan(columns=[b"x"]), {}),
        ("scannerOpenWithScan", b"absent", types.TScan(), {}),
        ("scannerGet", 987654),
        ("scannerClose", 987654),
        ("atomicIncrement", name, b"n", b"f", 5),
        ("atomicIncrement", name, b"n", b"f:", 0),
        ("atomicIncrement", name, b"r1", b"f:a", 1),
        ("increment", add(b"n", b"f:", 2)),
        ("incrementRows", [add(b"n", b"f:", -10), add(b"n", b"f:b", 1), add(b"n", b"f:b", 2**63 - 1)]),
        ("get", name, b"n", b"f", {}),
        ("append", types.TAppend(name, b"t", [b"g:b", b"f:a"], [b"1", b"2"])),
        ("append", types.TAppend(name, b"t", [b"f:a"], [b"3"])),
        ("append", types.TAppend(name, b"t", [b"f:a"], [])),
        ("checkAndPut", name, b"t", b"f:a", b"2", put(b"f:c"), {}),
        ("checkAndPut", name, b"t", b"f:a", b"23", put(b"f:d"), {}),
        ("checkAndPut", name, b"t", b"f:a", None, put(b"f:e"), {}),
        ("checkAndPut", name, b"t", b"f:z", None, put(b"f:f", b"was absent"), {}),
        ("get", name, b"t", b"f", {}),
        ("deleteAllTs", name, b"r1", b"f:a", 10, {}),
        ("getVer", name, b"r1", b"f:a", 5, {}),
        ("deleteAllRowTs", name, b"r2", 9, {}),
        ("deleteAll", name, b"s1", b"g", {}),
        ("deleteAll", name, b"n", b"f:", {}),
        ("deleteAll", name, b"n", b"f:b", {}),
        ("deleteAllRow", name, b"t", {}),
        ("scannerOpen", name, b"", [], {}),
        ("getRegionInfo", name + b",r1,99999999999999"),
        ("getTableRegions", b"absent"),
        ("getColumnDescriptors", b"absent"),
        ("isTableEnabled", b"absent"),
        ("compact", name),
        ("majorCompact", name),
        ("majorCompact", b"absent"),
        ("enableTable", name),
        ("deleteTable", name),
        ("deleteTable", b"absent"),
        ("createTable", name, [types.ColumnDescriptor(b"f")]),
        ("createTable", b"absent", []),
        ("createTable", b"absent", [types.ColumnDescriptor(b"")]),
        ("createTable", b"absent", [types.ColumnDescriptor(b"f", maxVersions=0)]),
        ("createTable", b"absent", [types.ColumnDescriptor(b"f", compression="fast")]),
        ("createTable", b"absent", [types.ColumnDescriptor(b"f", bloomFilterType="all")]),
        ("createTable", b"nowhere:t", [types.ColumnDescriptor(b"f")]),
    ]
    for method, *args in calls:
        show(partial(ask, method), *args)


def main() -> None:
    port, transport, protocol = sys.argv[1:]
    connection = happybase.Connection("127.0.0.1", int(port), timeout=20_000, transport=transport, protocol=protocol)
    # With fewer versions, HBase's answers would depend on when it flushes.
    many = {"max_versions": 1000}
    unusual = {"compression": "gz", "in_memory": True, "bloom_filter_type": "ROW", "block_cache_enabled": True}
    tables = {"thrift_random": {"f": many, "f1": many, "g": many | unusual}, "thrift_other": {"f": {}, "g:": {}}}
    for name, families in tables.items():
        show(connection.create_table, name, families)
        show(connection.table(name).families)
    random_calls(connection.table("thrift_random"), random.Random(7))
    other_methods(connection, b"thrift_other")
    for name in tables:
        show(connection.disable_table, name)
        show(connection.disable_table, name)
        show(connection.is_table_enabled, name)
        show(connection.table(name).row, b"a")
        show(connection.delete_table, name)


if __name__ == "__main__":
    main()
