"""How each contender runs a workload."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from measure import CORES, Command, measure
from workloads import Workload

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "bench/peers"
HADOOP_SPLIT_BYTES = 128 << 20
HADOOP_SORT_MIB = 1024
HADOOP_JVM = f"-XX:+UseParallelGC -Xmx{3 * HADOOP_SORT_MIB * CORES}m"

# Each streaming job's scripts, if it has any.
STREAMING_JOBS = {"cat": [], "python": [PROGRAMS / "mapper.py", PROGRAMS / "reducer.py"]}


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

    def single_input(self) -> Path:
        [path] = self.input.iterdir()
        return path

    def isolation(self) -> dict[str, str]:
        """An environment that keeps the user's home and Hadoop configuration out of the run."""
        scratch = str(self.scratch)
        return {"HOWDAH_HOME": f"{scratch}/home", "HADOOP_CONF_DIR": scratch, "TMPDIR": scratch}


Contender = Callable[[Workload, Folders], Command]


def definitions(settings: Mapping[str, object]) -> list[str]:
    """Hadoop's `-D` options for the settings that have a value."""
    return [word for key, value in settings.items() if value is not None for word in ("-D", f"{key}={value}")]


def streaming_commands(job: str, folder: Path) -> list[str]:
    """The mapper and the reducer, when their scripts are in `folder`."""
    return [shlex.join([sys.executable, str(folder / script.name)]) for script in STREAMING_JOBS[job]] or [job, job]


def job_arguments(work: Workload, folders: Folders) -> list[str | Path]:
    """What follows the `-D` options, on Howdah and on Hadoop."""
    if work.job not in STREAMING_JOBS:
        return [folders.input, folders.output]
    shipped = ",".join(map(str, STREAMING_JOBS[work.job]))
    mapper, reducer = streaming_commands(work.job, Path())
    paths: list[str | Path] = ["-input", folders.input, "-output", folders.output]
    return [*(["-files", shipped] if shipped else []), *paths, "-mapper", mapper, "-reducer", reducer]


def build_howdah() -> Path:
    packages = ["-p", "howdah", "-p", "howdah-mapreduce"]
    subprocess.run(["cargo", "build", "--locked", "--release", *packages, "--bins", "--examples"], cwd=ROOT, check=True)
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/howdah"


def howdah(binary: Path, work: Workload, folders: Folders) -> Command:
    if work.job.startswith("-"):
        return howdah_fs(binary, work.job, folders)
    program: list[str | Path] = [binary, "streaming"] if work.job in STREAMING_JOBS else [binary, "run", work.job]
    if work.example:
        program = [binary.parent / "examples" / work.example]
    settings = {
        "howdah.memory": f"{work.memory_mib}m" if work.memory_mib else None,
        "howdah.threads": work.threads,
        "mapreduce.job.reduces": work.reducers,
    }
    return Command([*program, *definitions(settings), *job_arguments(work, folders)], folders.isolation())


def howdah_fs(binary: Path, option: str, folders: Folders) -> Command:
    """The embedded namespace is inside the output folder, so that it is synced and removed with that."""
    part = folders.single_part()
    environment = folders.isolation() | {"HOWDAH_HOME": str(folders.output / "home")}

    def fs(*words: str | Path) -> Command:
        return Command([binary, "fs", *words], environment)

    measure(fs("-mkdir", "hdfs:///data"), folders.output)
    put = fs("-put", *folders.input.iterdir(), "hdfs:///data")
    if option == "-put":
        return replace(put, read_back=replace(fs("-cat", "hdfs:///data/*"), printed=part))
    measure(put, folders.output)
    name = folders.single_input().name if option == "-cat" else ""
    return replace(fs(option, f"hdfs:///data/{name}"), printed=part)


def coreutils(work: Workload, folders: Folders) -> Command:
    part = folders.single_part()
    if work.job == "-put":
        return Command(["cp", folders.single_input(), part])
    if work.job == "-cat":
        return Command(["cat", folders.single_input()], printed=part)
    return Command(["ls", "-l", folders.input], {"LC_ALL": "C"}, printed=part)


def in_shell(template: str, work: Workload, folders: Folders) -> Command:
    """`template` has places for the mapper and the reducer. It reads `$1`, writes `$2`, and may use the file `$3`."""
    script = template.format(*streaming_commands(work.job, PROGRAMS))
    paths = [folders.single_input(), folders.single_part(), folders.scratch / "mapped"]
    return Command(["sh", "-ec", script, "sh", *paths], folders.isolation())


def pipeline(work: Workload, folders: Folders) -> Command:
    return in_shell('{} <"$1" | LC_ALL=C sort | {} >"$2"', work, folders)


def scripts(work: Workload, folders: Folders) -> Command:
    """The mapper and the reducer one after the other, which on a tiny input is their own time."""
    return in_shell('{} <"$1" | LC_ALL=C sort >"$3"; {} <"$3" >"$2"', work, folders)


def duckdb(work: Workload, folders: Folders) -> Command:
    limit = [str(work.memory_mib)] if work.memory_mib else []
    return Command(
        [
            sys.executable,
            PROGRAMS / "with_duckdb.py",
            work.job + work.variant,
            folders.input,
            folders.single_part(),
            *limit,
        ]
    )


def polars(work: Workload, folders: Folders) -> Command:
    return Command(
        [sys.executable, PROGRAMS / "with_polars.py", work.job + work.variant, folders.input, folders.single_part()]
    )


def gnu_sort(work: Workload, folders: Folders) -> Command:
    options = [f"-S{work.memory_mib}M", f"--parallel={CORES}", f"-T{folders.scratch}", f"-o{folders.single_part()}"]
    return Command(["sort", *options, *sorted(folders.input.iterdir())], {"LC_ALL": "C"})


@cache
def prepare_hadoop(classes: Path) -> list[str]:
    """Installs Hadoop and compiles the Java jobs into `classes`. Returns the `hadoop` command and two of its jars."""
    script = """
        "$0/install" >&2 && . "$0/env" && javac -proc:none -cp "$(hadoop classpath)" -d "$@" >&2 &&
        command -v hadoop && echo "$EXAMPLES_JAR" && echo "$STREAMING_JAR"
    """
    words: list[str | Path] = ["bash", "-c", script, ROOT / "conformance/hadoop", classes, *PROGRAMS.glob("*.java")]
    return subprocess.check_output(words, text=True).splitlines()


def hadoop_tuning(folders: Folders, reducers: int) -> dict[str, object]:
    """The settings with which the local runner is fastest on all cores."""
    size = sum(path.stat().st_size for path in folders.input.iterdir())
    return {
        "hadoop.tmp.dir": folders.scratch,
        "mapreduce.jobtracker.staging.root.dir": folders.scratch,
        "mapreduce.local.map.tasks.maximum": CORES,
        "mapreduce.local.reduce.tasks.maximum": CORES,
        "mapreduce.job.reduces": reducers if reducers > 1 else CORES,
        "mapreduce.input.fileinputformat.split.minsize": min(size // CORES + 1, HADOOP_SPLIT_BYTES),
        # Room for a whole split's output, but no more: Java zeroes the buffer for each task.
        "mapreduce.task.io.sort.mb": min(8 * (size // CORES >> 20) + 1, HADOOP_SORT_MIB),
        "mapreduce.map.sort.spill.percent": 0.99,
        "mapreduce.client.progressmonitor.pollinterval": 50,
        "mapreduce.client.completion.pollinterval": 50,
        "io.file.buffer.size": 1 << 17,
    }


def hadoop(work: Workload, folders: Folders) -> Command:
    classes = folders.scratch / "classes"
    command, examples, streaming = prepare_hadoop(classes)
    program = {"wordcount": ["jar", examples, "wordcount"], "maxtemp": ["MaxTemperature"], "sort": ["TextSort"]}
    program |= {job: ["jar", streaming] for job in STREAMING_JOBS}
    java = {"HADOOP_CLASSPATH": str(classes), "HADOOP_OPTS": HADOOP_JVM}
    words = [command, *program[work.job], *definitions(hadoop_tuning(folders, work.reducers))]
    return Command([*words, *job_arguments(work, folders)], folders.isolation() | java)


PEERS: dict[str, Contender] = {
    "duckdb": duckdb,
    "polars": polars,
    "gnu-sort": gnu_sort,
    "pipeline": pipeline,
    "scripts": scripts,
    "coreutils": coreutils,
    "hadoop": hadoop,
}
DEFAULT_PEERS = [name for name in PEERS if name != "hadoop"]
