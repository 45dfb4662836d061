"""Times the same jars on Howdah and on Hadoop with HBase: each job on one line, and a word count into a table."""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from contenders import HADOOP_JVM, PROGRAMS, ROOT, Folders, build_howdah, hadoop_tuning, prepare_hadoop
from jars import HADOOP, JOBS, configure, race
from main import list_of
from measure import BenchError, Command
from targets import HOWDAH
from workloads import WORDS

HBASE = ROOT / "conformance/hbase"
SOURCES = [ROOT / "examples/java/WordCountTable.java", PROGRAMS / "hbase/PrintCounts.java"]


@dataclass(frozen=True)
class Row:
    """`line` is the whole input. Without one, the input is the word count's 1 GB."""

    job: str
    line: str | None
    target: int


ROWS = {
    "wordcount-line": Row("wordcount", "to be or not to be", 2),
    "maxtemp-line": Row("maxtemp", "1961,28.4", 2),
    "sort-line": Row("sort", "to be or not to be", 2),
    "table-line": Row("table", "to be or not to be", 2),
    "table": Row("table", None, 4),
}


def parse_arguments() -> argparse.Namespace:
    data = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "howdah-bench"
    parser = argparse.ArgumentParser(prog="bench/tutorials", description=__doc__)
    add = parser.add_argument
    add("--only", type=list_of(ROWS), default=list(ROWS), help=f"of {','.join(ROWS)}; default: all")
    add("--runners", type=list_of([HADOOP, HOWDAH]), default=[HADOOP, HOWDAH], help="default: hadoop,howdah")
    add("--howdah", type=Path, metavar="PATH", help="a binary to time instead of building one")
    add("--hbase", type=Path, metavar="DIR", help="the folder of an HBase that conformance/hbase/daemons has started")
    add("--data", type=Path, default=data, metavar="DIR", help="for inputs, outputs and spills; default: %(default)s")
    add("--scale", type=float, default=1, help="multiplies the size of the input of `table`; default: 1")
    add("--repeat", type=int, default=5, metavar="N", help="runs of each on one line; default: 5")
    return parser.parse_args()


@contextmanager
def real_hbase(folder: Path) -> Iterator[Path]:
    subprocess.run(
        [HBASE / "daemons", "start", folder], check=True, stdout=sys.stderr, env=os.environ | {"THRIFT": "no"}
    )
    try:
        yield folder
    finally:
        subprocess.run([HBASE / "daemons", "stop", folder], check=True)


def input_of(name: str, data: Path, scale: float) -> Path:
    line = ROWS[name].line
    if line is None:
        return WORDS.generate(data, scale)
    (data / name).mkdir(exist_ok=True)
    (data / name / "line").write_text(line + "\n")
    return data / name


def build_jar(jar: Path, sources: list[Path], classpath: str) -> None:
    classes = jar.with_suffix("")
    subprocess.run(["javac", "-proc:none", "-nowarn", "-cp", classpath, "-d", classes, *sources], check=True)
    subprocess.run(["jar", "-cf", jar, "-C", classes, "."], check=True)


def command(job: str, launcher: list[str | Path], environment: dict[str, str], folders: Folders) -> Command:
    if job != "table":
        return Command([*launcher, folders.scratch / "files.jar", JOBS[job].main, "input", "output"], environment)
    words = [*launcher, folders.scratch / "table.jar"]
    script = 'mkdir output && "$@" >output/part-r-00000'
    read_back = Command(["sh", "-c", script, "sh", *words, "PrintCounts"], environment)
    return Command([*words, "WordCountTable", "input"], environment, folders.scratch / "printed", read_back)


def main(options: argparse.Namespace, data: Path, scratch: Path) -> None:
    howdah = options.howdah.resolve() if options.howdah else build_howdah()
    hadoop = prepare_hadoop(scratch / "classes")[0]
    script = '"$0/install" >&2 && . "$0/env" && echo "$HBASE_HOME"'
    hbase_home = Path(subprocess.check_output(["bash", "-c", script, HBASE], text=True).strip())
    build_jar(scratch / "table.jar", SOURCES, f"{hbase_home}/lib/*")
    build_jar(scratch / "files.jar", [program.source for program in JOBS.values()], f"{hbase_home}/lib/*")
    # Hadoop has its own classes and logger.
    client = [jar for jar in (hbase_home / "lib").glob("*.jar") if not jar.name.startswith(("hadoop-", "log4j-"))]
    needs_hbase = HADOOP in options.runners and any(ROWS[name].job == "table" for name in options.only)

    rows = ["| Job | Hadoop | Howdah | Faster | Target |", "|---|--:|--:|--:|--:|"]
    with real_hbase(scratch / "hbase") if needs_hbase and not options.hbase else nullcontext(options.hbase) as hbase:
        for name in options.only:
            row, folders = ROWS[name], Folders(input_of(name, data, options.scale), scratch / "output", scratch)
            tuning = hadoop_tuning(folders, reducers=1) | ({"mapreduce.job.reduces": 1} if row.line else {})
            tuned = configure(scratch / HADOOP, tuning) | {"HADOOP_OPTS": HADOOP_JVM}
            if row.job == "table":
                tuned["HADOOP_CLASSPATH"] = ":".join(map(str, [f"{hbase}/conf", *client]))
            plain = configure(scratch / HOWDAH, {}) | {"HOWDAH_HOME": str(data / "home")}
            commands = {
                HADOOP: command(row.job, [hadoop, "jar"], tuned, folders),
                HOWDAH: command(row.job, [howdah, "jar"], plain, folders),
            }
            (scratch / "input").symlink_to(folders.input)
            chosen = {runner: commands[runner] for runner in options.runners}
            best = race(name, chosen, folders, options.repeat if row.line else 1)
            (scratch / "input").unlink()
            times = [f"{best[runner]:.2f} s" if runner in best else "" for runner in commands]
            ratio = f"{best[HADOOP] / best[HOWDAH]:.1f}x" if len(best) == len(commands) else ""
            rows.append(f"| {name} | {' | '.join(times)} | {ratio} | {row.target}x |")
    print("\n".join(rows))


if __name__ == "__main__":
    arguments = parse_arguments()
    arguments.data.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(dir=arguments.data.resolve()) as folder:
            main(arguments, arguments.data.resolve(), Path(folder))
    except (BenchError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
