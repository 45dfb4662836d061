"""Times one process, from its start until its output is on disk."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class BenchError(Exception):
    """A run failed or gave a wrong answer, so its time means nothing."""


@dataclass(frozen=True)
class Command:
    """A program with its arguments, and what it adds to the environment.

    If its result is what it prints, that goes to the file `printed`. If its result is where only it can read it,
    `read_back` prints that afterwards, untimed.
    """

    words: Sequence[str | Path]
    environment: Mapping[str, str] = field(default_factory=dict)
    printed: Path | None = None
    read_back: "Command | None" = None


@dataclass(frozen=True, order=True)
class Measurement:
    seconds: float
    peak_mb: float


def warm(folder: Path) -> None:
    """Brings a folder's files into the page cache, and leaves no earlier writes waiting."""
    buffer = bytearray(1 << 20)
    for path in folder.iterdir():
        with path.open("rb", buffering=0) as file:
            while file.readinto(buffer):
                pass
    os.sync()


def sync(folder: Path) -> None:
    for path in [*folder.rglob("*"), folder]:
        descriptor = os.open(path, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)


def measure(command: Command, output: Path) -> Measurement:
    """Runs a command that fills the folder `output`."""
    environment = {**os.environ, **command.environment}
    # It would make a Python mapper or reducer write each line separately.
    environment.pop("PYTHONUNBUFFERED", None)
    with tempfile.TemporaryFile() as log, command.printed.open("wb") if command.printed else nullcontext(log) as out:
        start = time.perf_counter()
        child = subprocess.Popen(
            command.words, cwd=output.parent, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=log
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            log.seek(0)
            ending = log.read()[-2000:].decode(errors="replace")
            raise BenchError(f"{shlex.join(map(str, command.words))} ended with status {child.returncode}:\n{ending}")
    if not command.printed:
        sync(output)
    seconds = time.perf_counter() - start
    if command.read_back:
        measure(command.read_back, output)
    return Measurement(seconds, usage.ru_maxrss * MAXRSS_UNIT / 1e6)
