"""Times rowcounter, dump, export, import, copytable, completebulkload and wordcount-table, and checks their results."""

import argparse
import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from contenders import build_howdah
from loading import DAEMONS, USUAL, generate, import_tsv, run
from measure import BenchError, Command, measure

HERE = Path(__file__).resolve().parent
PACKAGE = "org.apache.hadoop.hbase.mapreduce."
FAMILY = "{NAME => 'sp_address', DATA_BLOCK_ENCODING => 'FAST_DIFF'}"
TARGETS = ["loaded", "imported", "copied"]
TEXT_BYTES_PER_ROW = 40

# A region and a task for each of two cores, and no waiting between polls.
TUNING = [
    "-Dmapreduce.local.map.tasks.maximum=2",
    "-Dmapreduce.local.reduce.tasks.maximum=2",
    "-Dmapreduce.client.completion.pollinterval=50",
    "-Dmapreduce.client.progressmonitor.pollinterval=50",
    "-Dmapreduce.task.io.sort.mb=512",
    "-Dhbase.client.scanner.caching=10000",
    "-Dhbase.export.scanner.caching=10000",
    "-Dhbase.client.write.buffer=8388608",
    "-Dimport.wal.durability=SKIP_WAL",
]

Words = Sequence[str | Path]


@dataclass(frozen=True)
class System:
    """How to run its tools, and how Howdah reads its tables to check them."""

    hbase: Words
    options: Sequence[str]
    word_count: Words
    reader: Words


def digest(words: Words) -> str:
    with subprocess.Popen(words, stdout=subprocess.PIPE) as child:
        assert child.stdout
        total = hashlib.sha256()
        while chunk := child.stdout.read(1 << 20):
            total.update(chunk)
    if child.returncode != 0:
        raise BenchError(f"{words} failed")
    return total.hexdigest()


def work(system: System, rows: int, hfiles: Path, text: Path, scratch: Path) -> tuple[dict[str, float], list[str]]:
    """Returns each tool's seconds, and digests of the tables that they made."""
    out, hbase, options = scratch / "out", system.hbase, system.options
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    tables = "".join(f"create '{name}', {FAMILY}, SPLITS => ['550000000']\n" for name in TARGETS)
    run([*hbase, "shell", "-n"], tables + "create 'words', 'content', SPLITS => ['m']")
    steps: dict[str, Words] = {
        "completebulkload": [*hbase, "completebulkload", hfiles, "loaded"],
        "rowcounter": [*hbase, "rowcounter", *options, "loaded", f"--expectedCount={rows}"],
        "export": [*hbase, PACKAGE + "Export", *options, "loaded", out / "export"],
        "import": [*hbase, PACKAGE + "Import", *options, "imported", out / "export"],
        "copytable": [*hbase, PACKAGE + "CopyTable", *options, "--bulkload", "--new.name=copied", "loaded"],
        "wordcount-table": [*system.word_count, *options, text, "words"],
    }
    if hbase == system.reader:
        steps |= {f"dump to {name}": [*hbase, "dump", "loaded", out / f"t.{name}"] for name in ["csv", "jsonl"]}
    seconds = {name: measure(Command(words), out).seconds for name, words in steps.items()}
    digests = [digest([*system.reader, "dump", "--format=jsonl", "--timestamps", name]) for name in TARGETS]
    if len(set(digests)) > 1:
        raise BenchError(f"the tables {TARGETS} differ")
    return seconds, [digests[0], digest([*system.reader, "dump", "--columns=content:count", "words"])]


def real_hbase(howdah: Words, rows: int, hfiles: Path, text: Path, scratch: Path) -> tuple[dict[str, float], list[str]]:
    folder = scratch / "hbase"
    run([DAEMONS.parent / "install"])
    run(["env", "THRIFT=no", DAEMONS, "start", folder])
    try:
        java = f"HBASE_OPTS='-XX:+UseParallelGC -Xmx4g' HBASE_LOG_LEVEL=WARN HBASE_CLASSPATH={scratch / 'classes'}"
        hbase = ["bash", "-c", f'. {folder}/conf/env && {java} exec hbase "$@"', "hbase"]
        source = HERE / "peers" / "hbase" / "WordCountTable.java"
        run(["javac", "-proc:none", "-cp", run([*hbase, "classpath"]).strip(), "-d", scratch / "classes", source])
        reader = ["env", f"HBASE_CONF_DIR={folder / 'conf'}", *howdah, "hbase"]
        return work(System(hbase, TUNING, [*hbase, "WordCountTable"], reader), rows, hfiles, text, scratch)
    finally:
        run([DAEMONS, "stop", folder])


def compare(options: argparse.Namespace, scratch: Path) -> None:
    shape, home = replace(USUAL, rows=options.rows), scratch / "home"
    howdah: Words = ["env", f"HOWDAH_HOME={home}", options.howdah]
    hbase, hfiles, text = [*howdah, "hbase"], scratch / "hfiles", scratch / "text"
    run([sys.executable, HERE / "inputs.py", "words", str(TEXT_BYTES_PER_ROW * shape.rows), "2", "plain", text])
    run([*hbase, "shell", "-n"], f"create 't', {FAMILY}, SPLITS => ['550000000']")
    run([*hbase, *import_tsv(shape), f"-Dimporttsv.bulk.output={hfiles}", "t", generate(shape, options.data)])

    runs = []
    for _ in range(options.repeat):
        shutil.rmtree(home)
        runs.append(
            work(System(hbase, [], [*howdah, "run", "wordcount-table"], hbase), shape.rows, hfiles, text, scratch)
        )
    theirs, digests = real_hbase(howdah, shape.rows, hfiles, text, scratch) if options.hbase else ({}, runs[0][1])
    if any(own != digests for _, own in runs):
        raise BenchError("the tables differ between the systems or the runs")

    print("| Tool | Howdah | HBase | Speed-up |\n|---|--:|--:|--:|")
    for name in runs[0][0]:
        best = min(seconds[name] for seconds, _ in runs)
        peer = f"{theirs[name]:.1f} s | {theirs[name] / best:.0f}x" if name in theirs else " | "
        print(f"| `{name}` | {best:.2f} s | {peer} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/tools", description=__doc__)
    parser.add_argument("--rows", type=int, default=USUAL.rows, help="in the table; the text has 40 bytes for each")
    parser.add_argument("--repeat", type=int, default=3, help="Howdah's runs; HBase runs once")
    parser.add_argument("--hbase", action="store_true", help="also run real HBase; needs JDK 17 and Maven")
    parser.add_argument(
        "--data", type=Path, default=Path(tempfile.gettempdir()) / "howdah-bench", help="for the inputs"
    )
    parser.add_argument("--howdah", type=lambda path: Path(path).resolve(), help="instead of building one")
    options = parser.parse_args()
    options.howdah = options.howdah or build_howdah()
    options.data = options.data.resolve()
    options.data.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.data) as scratch:
        compare(options, Path(scratch))


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"bench: {error}")
