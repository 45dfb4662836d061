"""What is timed: each row of the table, with its input, its peers and its target."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from targets import Faster, FasterThan, NearPeer, PerByte, SerialFraction, Target, Within

KB, MB, GB = 10**3, 10**6, 10**9


@dataclass(frozen=True)
class Input:
    """A folder of generated files. `shape` is a name in `inputs.py`; `size` is in bytes before compression."""

    shape: str
    size: int = GB
    files: int = 1
    encoding: str = "plain"

    def generate(self, data: Path, scale: float) -> Path:
        """The folder under `data`, which is made on first use."""
        recipe = [self.shape, str(round(self.size * scale)), str(self.files), self.encoding]
        folder = data / "-".join(recipe)
        if not folder.exists():
            print(f"generating {folder}", file=sys.stderr)
            subprocess.run([sys.executable, Path(__file__).with_name("inputs.py"), *recipe, folder], check=True)
        return folder


@dataclass(frozen=True)
class Workload:
    """One row. `job` is a built-in job, a pair of streaming programs or an option of `fs`.

    `example` names an example program that Howdah runs in place of its built-in `job`, and `variant` is added to the
    job's name for peers that must be told the input's form.
    """

    name: str
    job: str
    input: Input
    target: Target
    peers: tuple[str, ...] = ("duckdb", "polars", "hadoop")
    memory_mib: int | None = None
    threads: int | None = None
    reducers: int = 1
    example: str | None = None
    variant: str = ""
    by_default: bool = True


WORDS = Input("words")
TEMPERATURES = Input("temperatures")
RECORDS = Input("records")
TUTORIAL = Input("words", 50 * MB)
UNTUNED = Faster(2)
STREAMING = ("pipeline", "hadoop")
COREUTILS = ("coreutils",)

# A row that a target refers to comes before that target's row.
WORKLOADS = [
    Workload("wordcount", "wordcount", WORDS, Faster(4)),
    Workload("maxtemp", "maxtemp", TEMPERATURES, Faster(3)),
    Workload("sort", "sort", RECORDS, Faster(2.5)),
    Workload("sort-256m", "sort", RECORDS, Faster(3, peak_mb=320), peers=("gnu-sort",), memory_mib=256),
    Workload("one-line", "wordcount", Input("line", size=0), Within(0.020)),
    Workload("distinct", "wordcount", Input("words-distinct", GB // 4), UNTUNED),
    Workload("giant-key", "wordcount", Input("words-giant-key"), UNTUNED),
    Workload("giant-key-sort", "sort", Input("records-giant-key"), UNTUNED),
    Workload("prefix", "wordcount", Input("words-prefix"), UNTUNED),
    Workload("prefix-sort", "sort", Input("records-prefix"), UNTUNED),
    Workload("sorted-input", "sort", Input("records-sorted"), UNTUNED),
    Workload("non-ascii", "wordcount", Input("words-non-ascii"), UNTUNED),
    # Hadoop would start a task for each file.
    Workload("small-files", "wordcount", Input("words", GB // 5, files=20_000), UNTUNED, peers=("duckdb", "polars")),
    Workload("gzip", "wordcount", Input("words", encoding="gzip"), UNTUNED),
    Workload("64-reducers", "wordcount", WORDS, UNTUNED, reducers=64),
    Workload("plain-reduce", "wordcount", WORDS, UNTUNED, example="word_count_classic"),
    Workload("spreadsheet", "maxtemp", Input("spreadsheet"), UNTUNED, peers=("duckdb", "polars"), variant="-quoted"),
    Workload(
        "stream-cat", "cat", Input("records-keyed", 200 * MB), FasterThan({"hadoop": 10, "pipeline": 2}), STREAMING
    ),
    Workload("stream-python", "python", TUTORIAL, FasterThan({"hadoop": 3.5, "pipeline": 1.5}), STREAMING),
    Workload("stream-python-2", "python", TUTORIAL, FasterThan({"pipeline": 2}), STREAMING, reducers=2),
    Workload("stream-cat-1k", "cat", Input("records-keyed", KB), Within(0.030), ("scripts", "hadoop")),
    Workload("stream-python-1k", "python", Input("words", KB), Within(0.030, plus="scripts"), ("scripts", "hadoop")),
    Workload("fs-ls", "-ls", Input("records", KB, files=10), Within(0.010), COREUTILS),
    Workload("fs-cat", "-cat", Input("records", KB), Within(0.010), COREUTILS),
    Workload("fs-put", "-put", RECORDS, NearPeer(1.2), COREUTILS),
    Workload("wordcount-serial", "wordcount", WORDS, SerialFraction("wordcount"), peers=(), threads=1),
    Workload("maxtemp-serial", "maxtemp", TEMPERATURES, SerialFraction("maxtemp"), peers=(), threads=1),
    Workload("sort-serial", "sort", RECORDS, SerialFraction("sort"), peers=(), threads=1),
    Workload(
        "wordcount-10g",
        "wordcount",
        Input("words", 10 * GB),
        PerByte("wordcount", larger=10, at_most=2),
        peers=("duckdb",),
        memory_mib=1024,
        by_default=False,
    ),
    Workload(
        "sort-10g",
        "sort",
        Input("records", 10 * GB),
        PerByte("sort", larger=10, at_most=2),
        peers=("gnu-sort",),
        memory_mib=1024,
        by_default=False,
    ),
]
