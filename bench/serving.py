"""happybase on `howdah serve` and on stand-alone HBase with its Thrift server, one after the other.

Start it with bench/serve. It needs Linux. Both get the same calls, and must give the same answers.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import happybase  # type: ignore[import-not-found, import-untyped, unused-ignore]

DAEMONS = Path(__file__).resolve().parent.parent / "conformance/hbase/daemons"
# The bytes of the one value in each row.
SHAPES = {"1 KB": 1000, "small": 20}
BATCH = 1000
STARTS = 11

Rows = Iterable[tuple[bytes, dict[bytes, bytes]]]


@dataclass
class Server:
    port: int
    # The process that has the tables comes first.
    pids: list[int]
    seconds_to_start: float

    def cpu_seconds(self) -> float:
        fields = (Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split() for pid in self.pids)
        return sum(int(field[11]) + int(field[12]) for field in fields) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> list[float]:
        pages = (int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in self.pids)
        return [round(count * os.sysconf("SC_PAGESIZE") / 1e6, 1) for count in pages]


@dataclass
class Timing:
    per_second: float
    client_share: float
    server_microseconds: float
    checksum: int


def connect(port: int) -> happybase.Connection:
    return happybase.Connection("127.0.0.1", port, timeout=120_000)


@contextmanager
def howdah(binary: Path, folder: Path) -> Iterator[Server]:
    """Its start lasts until it has answered, with a row of each table that it has."""
    environment = {"HOWDAH_HOME": str(folder)}
    began = time.perf_counter()
    started = subprocess.check_output([binary, "serve", "--background", "--pick-ports", "--json"], env=environment)
    try:
        announced = json.loads(started)
        connection = connect(announced["ports"]["thrift"])
        for name in connection.tables():
            assert connection.table(name).row(key(0))
        yield Server(announced["ports"]["thrift"], [announced["pid"]], time.perf_counter() - began)
    finally:
        subprocess.check_output([binary, "serve", "--stop"], env=environment)


@contextmanager
def hbase(folder: Path) -> Iterator[Server]:
    """Its start lasts until the master is ready, which is when the Thrift server is launched."""
    began = time.time()
    environment = os.environ | {"HBASE_SETTINGS": "hbase.shutdown.hook=false"}
    subprocess.check_output([DAEMONS, "start", folder], env=environment)
    try:
        pids = [int((folder / f"{name}.pid").read_text()) for name in ("master", "thrift")]
        yield Server(int(os.environ.get("PORT_BASE", 20000)) + 3, pids, (folder / "thrift.pid").stat().st_mtime - began)
    finally:
        subprocess.check_call([DAEMONS, "stop", folder])


def key(number: int) -> bytes:
    """Scattered, as YCSB's keys are."""
    return b"user%010d" % (number * 2654435761 % 2**32)


def checksum(rows: Rows) -> int:
    total = 0
    for row, cells in rows:
        total = zlib.crc32(cells[b"f:v"], zlib.crc32(row, total))
    return total


def timed(server: Server, count: int, work: Callable[[], int]) -> Timing:
    before = time.perf_counter(), time.process_time(), server.cpu_seconds()
    result = work()
    after = time.perf_counter(), time.process_time(), server.cpu_seconds()
    wall, client, served = (end - start for start, end in zip(before, after, strict=True))
    return Timing(count / wall, client / wall, served / count * 1e6, result)


def load(table: happybase.Table, rows: int, size: int) -> int:
    noise = random.Random(1).randbytes(1 << 20)
    with table.batch(batch_size=BATCH) as batch:
        for number in range(rows):
            start = number * 1009 % (len(noise) - size)
            batch.put(key(number), {b"f:v": noise[start : start + size]})
    return 0


def get(table: happybase.Table, keys: list[bytes]) -> int:
    return checksum((row, table.row(row)) for row in keys)


def get_batches(table: happybase.Table, keys: list[bytes]) -> int:
    return checksum(row for start in range(0, len(keys), 100) for row in table.rows(keys[start : start + 100]))


def scan(table: happybase.Table, limit: int) -> int:
    return checksum(table.scan(limit=limit, batch_size=BATCH))


def put(table: happybase.Table, keys: list[bytes], size: int) -> int:
    for row in keys:
        table.put(row, {b"f:w": bytes(size)})
    return 0


def measure(server: Server, rows: int) -> dict[str, Timing]:
    connection, timings = connect(server.port), {}
    for number, (shape, size) in enumerate(SHAPES.items()):
        connection.create_table(f"t{number}", {"f": {"block_cache_enabled": True, "bloom_filter_type": "ROW"}})
        table, dice = connection.table(f"t{number}"), random.Random(2)
        timings[f"{shape}: batches of {BATCH:,} puts"] = timed(server, rows, partial(load, table, rows, size))
        # The first round warms the JVMs, and the second replaces its figures. Each reads other rows.
        for _ in range(2):
            keys = [key(dice.randrange(rows)) for _ in range(rows // 10)]
            single, batched = keys[: len(keys) // 3], keys[len(keys) // 3 :]
            timings[f"{shape}: gets"] = timed(server, len(single), partial(get, table, single))
            timings[f"{shape}: batches of 100 gets"] = timed(server, len(batched), partial(get_batches, table, batched))
            timings[f"{shape}: scan"] = timed(server, rows // 4, partial(scan, table, rows // 4))
        keys = [key(number) for number in range(rows // 200)]
        timings[f"{shape}: lone puts"] = timed(server, len(keys), partial(put, table, keys, size))
    return timings


def run(name: str, server: Server, rows: int) -> dict[str, Timing]:
    time.sleep(2)
    print(f"{name} started in {server.seconds_to_start:.4f} s, and idles in {server.megabytes()} MB", flush=True)
    timings = measure(server, rows)
    print(f"{name} has {server.megabytes()} MB after the work", flush=True)
    return timings


def time_starts(binary: Path, folder: Path, what: str) -> None:
    seconds = []
    for _ in range(STARTS):
        with howdah(binary, folder) as server:
            seconds.append(server.seconds_to_start)
            megabytes = server.megabytes()
    print(f"Howdah starts {what} in {statistics.median(seconds):.4f} s (median), with {megabytes} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=1_000_000, help="of each size")
    parser.add_argument("--alone", action="store_true", help="leave HBase out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        time_starts(options.binary, Path(scratch, "empty"), "with no tables")
        with howdah(options.binary, Path(scratch, "howdah")) as server:
            results = {"Howdah": run("Howdah", server, options.rows)}
        time_starts(options.binary, Path(scratch, "howdah"), "with those tables")
        if not options.alone:
            with hbase(Path(scratch, "hbase")) as server:
                results["HBase"] = run("HBase", server, options.rows)

    print("\n| Work | System | Rows a second | The client is busy | Server CPU a row |\n|---|---|--:|--:|--:|")
    for work, own in results["Howdah"].items():
        for name, timings in results.items():
            timing = timings[work]
            assert timing.checksum == own.checksum, f"{work}: {name} gave other rows"
            figures = f"{timing.per_second:,.0f} | {timing.client_share:.0%} | {timing.server_microseconds:.1f} µs"
            print(f"| {work} | {name} | {figures} |")


if __name__ == "__main__":
    main()
