"""Times loads from a file to a table, and checks each table against its file."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from contenders import build_howdah
from measure import BenchError, Command, Measurement, measure, warm

HERE = Path(__file__).resolve().parent
DUCKDB = [sys.executable, str(HERE / "peers" / "tables_in_duckdb.py")]
DAEMONS = HERE.parent / "conformance" / "hbase" / "daemons"
IMPORT_TSV = "org.apache.hadoop.hbase.mapreduce.ImportTsv"

# A table of places. Its ids are distinct, and in no order.
ID = "(100000000 + i * 738219119 % 899999963)::VARCHAR"
PLACES = {
    "ID": "(i + 1)::VARCHAR",
    "PLACE_TYPE": "(1 + hash(i, 1) % 4)::VARCHAR",
    "PLACE_CODE": "(100000 + hash(i, 2) % 900000)::VARCHAR",
    "PLACE_NAME": "left(md5(i::VARCHAR), (5 + hash(i, 3) % 9)::INTEGER)",
    "UP_PLACE_CODE": "(100000 + hash(i, 4) % 9000 * 100)::VARCHAR",
}


@dataclass(frozen=True)
class Shape:
    """A file, each of whose columns is an expression of the line's number, and how it is loaded."""

    file: str
    rows: int
    columns: dict[str, str]
    key: str = ID
    compression: str = "NONE"
    memory: str | None = None
    two_steps: bool = False
    loaded_before: bool = False
    short_form: bool = False
    has_peer: bool = True

    @property
    def names(self) -> str:
        return ",".join([":key", *self.columns])


USUAL = Shape("places.csv", 10_000_000, {f"sp_address:{name}": value for name, value in PLACES.items()})
SHAPES = {
    "usual": USUAL,
    "two-steps": replace(USUAL, two_steps=True),
    "short-form": replace(USUAL, short_form=True),
    "has-data": replace(USUAL, loaded_before=True),
    "families": replace(USUAL, columns={f"f{n % 3}:{name}": value for n, (name, value) in enumerate(PLACES.items())}),
    **{codec.lower(): replace(USUAL, compression=codec) for codec in ["LZ4", "SNAPPY", "ZSTD", "GZ"]},
    "sorted": replace(USUAL, file="sorted.csv", key="(100000000 + i * 83)::VARCHAR"),
    "wide": Shape("wide.csv", 900_000, {f"f:c{n}": f"(hash(i, {n}) % 10000)::VARCHAR" for n in range(100)}),
    "4k-values": Shape("4k.csv", 100_000, {"f:text": "repeat(md5(i::VARCHAR), 128)"}),
    "quoted": replace(USUAL, file="quoted.csv", short_form=True),
    "gzip": replace(USUAL, file="places.csv.gz", short_form=True),
    "json-lines": replace(USUAL, file="places.jsonl", rows=3_000_000, short_form=True),
    "one-line": replace(USUAL, rows=1),
    "100m-in-1g": replace(USUAL, rows=100_000_000, memory="1g", has_peer=False),
}


def run(words: Sequence[str | Path], stdin: str = "") -> str:
    done = subprocess.run(words, input=stdin, capture_output=True, text=True)
    if done.returncode != 0:
        raise BenchError(f"{words[:4]} failed:\n{done.stdout[-1000:]}{done.stderr[-2000:]}")
    return done.stdout


def generate(shape: Shape, data: Path) -> Path:
    file = data / f"{shape.rows}-{shape.file}" / shape.file
    if not file.parent.exists():
        with tempfile.TemporaryDirectory(dir=data) as scratch:
            folder = Path(scratch) / "input"
            folder.mkdir()
            columns = "".join(f', {value} AS "{name}"' for name, value in shape.columns.items())
            query = f'SELECT {shape.key} AS ":key"{columns} FROM range({shape.rows}) t(i)'
            run([*DUCKDB, "generate", query, folder / shape.file])
            folder.rename(file.parent)
    return file


def timed(words: Sequence[str | Path], file: Path, scratch: Path) -> Measurement:
    """Runs a command that syncs what it writes, or writes into the folder `out`."""
    shutil.rmtree(scratch / "out", ignore_errors=True)
    (scratch / "out").mkdir()
    warm(file.parent)
    return measure(Command(words), scratch / "out")


def create(shape: Shape, splits: Sequence[str] = ()) -> str:
    families = sorted({name.split(":")[0] for name in shape.columns})
    settings = ", ".join(f"{{NAME => '{family}', COMPRESSION => '{shape.compression}'}}" for family in families)
    return f"create 't', {settings}" + (f", SPLITS => {list(splits)}" if splits else "")


def import_tsv(shape: Shape) -> list[str]:
    return [
        IMPORT_TSV,
        "-Dimporttsv.separator=,",
        f"-Dimporttsv.columns={shape.names.replace(':key', 'HBASE_ROW_KEY')}",
    ]


def both(first: Measurement, second: Measurement) -> Measurement:
    return Measurement(first.seconds + second.seconds, max(first.peak_mb, second.peak_mb))


def howdah(binary: Path, shape: Shape, file: Path, scratch: Path) -> Measurement:
    shutil.rmtree(scratch / "home", ignore_errors=True)
    hbase: list[str | Path] = ["env", f"HOWDAH_HOME={scratch / 'home'}", binary, "hbase"]
    if shape.short_form:
        names = [] if file.suffix == ".jsonl" else ["--columns", shape.names.replace(":key", "id")]
        return timed([*hbase, "load", "t", file, *names], file, scratch)
    run([*hbase, "shell", "-n"], create(shape))
    load = [*hbase, *import_tsv(shape), *([f"-Dhowdah.memory={shape.memory}"] if shape.memory else [])]
    if shape.loaded_before:
        run([*load, "t", file])
    if not shape.two_steps:
        return timed([*load, "t", file], file, scratch)
    first = timed([*load, "-Dimporttsv.bulk.output=hdfs:///hfiles", "t", file], file, scratch)
    return both(first, timed([*hbase, "completebulkload", "hdfs:///hfiles", "t"], file, scratch))


def check(binary: Path, source: Sequence[str | Path], shape: Shape, file: Path, scratch: Path) -> None:
    """Compares the file with a dump of the table or of the HFiles."""
    dump = scratch / "dump.csv"
    with dump.open("wb") as out:
        command = ["env", f"HOWDAH_HOME={scratch / 'home'}", binary, "hbase", "dump", *source]
        subprocess.run(command, stdout=out, stderr=subprocess.DEVNULL, check=True)
    if run([*DUCKDB, "digest", dump, shape.names]) != run([*DUCKDB, "digest", file, shape.names]):
        raise BenchError(f"{source} differs from {file}")
    dump.unlink()


def real_hbase(binary: Path, shape: Shape, file: Path, scratch: Path) -> Measurement:
    """With a region, a map task and a reduce task for each of two cores, and a sort buffer that holds a split."""
    folder, hfiles = scratch / "hbase", scratch / "hfiles"
    run([DAEMONS.parent / "install"])
    run(["env", "THRIFT=no", DAEMONS, "start", folder])
    try:
        java = "HBASE_OPTS='-XX:+UseParallelGC -Xmx6g' HBASE_LOG_LEVEL=WARN"
        hbase = ["bash", "-c", f'. {folder}/conf/env && {java} exec hbase "$@"', "hbase"]
        run([*hbase, "shell", "-n"], create(shape, ["550000000"]))
        tuning = [
            "-Dimporttsv.mapper.class=org.apache.hadoop.hbase.mapreduce.TsvImporterTextMapper",
            "-Dhbase.mapreduce.hfileoutputformat.datablock.encoding=FAST_DIFF",
            "-Dmapreduce.local.map.tasks.maximum=2",
            "-Dmapreduce.local.reduce.tasks.maximum=2",
            "-Dmapreduce.input.fileinputformat.split.minsize=115000000",
            "-Dmapreduce.task.io.sort.mb=512",
        ]
        load = [*hbase, *import_tsv(shape), *tuning, f"-Dimporttsv.bulk.output={hfiles}", "t", str(file)]
        first = timed(load, file, scratch)
        check(binary, [hfiles], shape, file, scratch)
        return both(first, timed([*hbase, "completebulkload", hfiles, "t"], file, scratch))
    finally:
        run([DAEMONS, "stop", folder])
        shutil.rmtree(folder)
        shutil.rmtree(hfiles, ignore_errors=True)


def compare(name: str, options: argparse.Namespace, scratch: Path) -> str:
    shape = replace(SHAPES[name], rows=max(1, round(SHAPES[name].rows * options.scale)))
    file, ours, theirs = generate(shape, options.data), [], []
    for _ in range(options.repeat):
        if shape.has_peer:
            theirs.append(timed([*DUCKDB, "sort", file, shape.names, scratch / "out"], file, scratch).seconds)
        ours.append(howdah(options.howdah, shape, file, scratch))
    if not options.unchecked:
        check(options.howdah, ["t"], shape, file, scratch)
    best, size = min(ours).seconds, sum(path.stat().st_size for path in (scratch / "home").rglob("*.hfile"))
    peers = [f"{min(theirs):.2f} s, {min(theirs) / best:.1f}x" if theirs else ""]
    if options.hbase and name == "usual":
        seconds = real_hbase(options.howdah, shape, file, scratch).seconds
        peers.append(f"HBase {seconds:.1f} s, {seconds / best:.0f}x")
    cells = [
        f"`{name}`",
        f"{file.stat().st_size / 1e6:,.0f} MB",
        f"{best:.3f} s",
        f"{shape.rows / best:,.0f}",
        f"{max(run.peak_mb for run in ours):,.0f} MB",
        f"{size / file.stat().st_size / (1 + shape.loaded_before):.2f}x",
        "; ".join(peers),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/load", description=__doc__)
    parser.add_argument("--only", default=",".join(list(SHAPES)[:-1]), help=f"some of {','.join(SHAPES)}")
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="of each file's rows")
    parser.add_argument("--hbase", action="store_true", help="also run real HBase on `usual`; needs JDK 17 and Maven")
    parser.add_argument("--unchecked", action="store_true", help="for tuning: do not compare the tables")
    parser.add_argument(
        "--data", type=Path, default=Path(tempfile.gettempdir()) / "howdah-bench", help="for the inputs"
    )
    parser.add_argument("--howdah", type=lambda path: Path(path).resolve(), help="instead of building one")
    options = parser.parse_args()
    options.howdah = options.howdah or build_howdah()
    options.data = options.data.resolve()
    options.data.mkdir(parents=True, exist_ok=True)
    print("| Load | File | Time | Rows a second | Peak memory | Table / file | DuckDB's sort, and the speed-up |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in options.only.split(","):
        with tempfile.TemporaryDirectory(dir=options.data) as scratch:
            print(compare(name, options, Path(scratch)), flush=True)


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"bench: {error}")
