"""How each contender runs a workload."""

import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from measure import CORES, Command
from workloads import Workload

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "bench/peers"
HADOOP_SPLIT_BYTES = 128 << 20
HADOOP_SORT_MIB = 1024


@dataclass(frozen=True)
class Folders:
    """`output` does not exist yet. `scratch` is on the same disk, for spills and state."""

    input: Path
    output: Path
    scratch: Path

    def single_part(self) -> Path:
        """The file for a peer that does not make its own output folder."""
        self.output.mkdir()
        return self.output / "part-r-00000"

    def isolation(self) -> dict[str, str]:
        """An environment that keeps the user's home and Hadoop configuration out of the run."""
        scratch = str(self.scratch)
        return {"HOWDAH_HOME": f"{scratch}/home", "HADOOP_CONF_DIR": scratch, "TMPDIR": scratch}


Contender = Callable[[Workload, Folders], Command]


def definitions(settings: Mapping[str, object]) -> list[str]:
    """Hadoop's `-D` options for the settings that have a value."""
    return [word for key, value in settings.items() if value is not None for word in ("-D", f"{key}={value}")]


def build_howdah() -> Path:
    packages = ["-p", "howdah", "-p", "howdah-mapreduce"]
    subprocess.run(["cargo", "build", "--release", *packages, "--bins", "--examples"], cwd=ROOT, check=True)
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/howdah"


def howdah(binary: Path, work: Workload, folders: Folders) -> Command:
    program: list[str | Path] = (
        [binary.parent / "examples" / work.example] if work.example else [binary, "run", work.job]
    )
    settings = {
        "howdah.memory": f"{work.memory_mib}m" if work.memory_mib else None,
        "howdah.threads": work.threads,
        "mapreduce.job.reduces": work.reducers,
    }
    return Command([*program, *definitions(settings), folders.input, folders.output], folders.isolation())


def duckdb(work: Workload, folders: Folders) -> Command:
    limit = [str(work.memory_mib)] if work.memory_mib else []
    return Command(
        [sys.executable, PROGRAMS / "with_duckdb.py", work.job, folders.input, folders.single_part(), *limit]
    )


def polars(work: Workload, folders: Folders) -> Command:
    return Command([sys.executable, PROGRAMS / "with_polars.py", work.job, folders.input, folders.single_part()])


def gnu_sort(work: Workload, folders: Folders) -> Command:
    options = [f"-S{work.memory_mib}M", f"--parallel={CORES}", f"-T{folders.scratch}", f"-o{folders.single_part()}"]
    return Command(["sort", *options, *sorted(folders.input.iterdir())], {"LC_ALL": "C"})


@cache
def prepare_hadoop(classes: Path) -> tuple[str, str]:
    """Installs Hadoop and compiles the Java jobs into `classes`. Returns the `hadoop` command and the examples jar."""
    script = """
        "$0/install" >&2 && . "$0/env" && javac -proc:none -cp "$(hadoop classpath)" -d "$@" >&2 &&
        command -v hadoop && echo "$EXAMPLES_JAR"
    """
    words: list[str | Path] = ["bash", "-c", script, ROOT / "conformance/hadoop", classes, *PROGRAMS.glob("*.java")]
    command, examples = subprocess.check_output(words, text=True).splitlines()
    return command, examples


def hadoop(work: Workload, folders: Folders) -> Command:
    classes = folders.scratch / "classes"
    command, examples = prepare_hadoop(classes)
    program = {"wordcount": ["jar", examples, "wordcount"], "maxtemp": ["MaxTemperature"], "sort": ["TextSort"]}
    size = sum(path.stat().st_size for path in folders.input.iterdir())
    settings = {
        "hadoop.tmp.dir": folders.scratch,
        "mapreduce.jobtracker.staging.root.dir": folders.scratch,
        "mapreduce.local.map.tasks.maximum": CORES,
        "mapreduce.local.reduce.tasks.maximum": CORES,
        "mapreduce.job.reduces": work.reducers if work.reducers > 1 else CORES,
        "mapreduce.input.fileinputformat.split.minsize": min(size // CORES + 1, HADOOP_SPLIT_BYTES),
        # Room for a whole split's output, but no more: Java zeroes the buffer for each task.
        "mapreduce.task.io.sort.mb": min(8 * (size // CORES >> 20) + 1, HADOOP_SORT_MIB),
        "mapreduce.map.sort.spill.percent": 0.99,
        "mapreduce.client.progressmonitor.pollinterval": 50,
        "io.file.buffer.size": 1 << 17,
    }
    java = {"HADOOP_CLASSPATH": str(classes), "HADOOP_OPTS": f"-XX:+UseParallelGC -Xmx{3 * HADOOP_SORT_MIB * CORES}m"}
    words = [command, *program[work.job], *definitions(settings)]
    return Command([*words, folders.input, folders.output], folders.isolation() | java)


PEERS: dict[str, Contender] = {"duckdb": duckdb, "polars": polars, "gnu-sort": gnu_sort, "hadoop": hadoop}
DEFAULT_PEERS = ["duckdb", "polars", "gnu-sort"]
