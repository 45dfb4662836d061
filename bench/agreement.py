"""Checks that every run of a job on an input gives the same result."""

import hashlib
import heapq
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from measure import BenchError
from targets import HOWDAH


def digest(output: Path, hashed: bool) -> str:
    """The SHA-256 of the parts in order. Parts that were partitioned by hash are merged, which keeps any disorder."""
    total = hashlib.sha256()
    with ExitStack() as stack:
        parts = [stack.enter_context(path.open("rb")) for path in sorted(output.glob("part-*"))]
        if hashed and len(parts) > 1:
            pieces = heapq.merge(*parts)
        else:
            pieces = (block for part in parts for block in iter(partial(part.read, 1 << 20), b""))
        for piece in pieces:
            total.update(piece)
    return total.hexdigest()


def listed_names(output: Path) -> str:
    """The SHA-256 of the sizes and names in a long listing. The size is the fifth column for `ls -l` and `fs -ls`."""
    rows = [line.split() for part in output.glob("part-*") for line in part.read_text().splitlines()]
    return hashlib.sha256(repr([(row[4], Path(row[-1]).name) for row in rows[1:]]).encode()).hexdigest()


class Agreement:
    """The first peer's digest, kept beside the input so that later runs are checked even with no peer."""

    def __init__(self, folder: Path, job: str) -> None:
        self.path = folder.with_name(f"{folder.name}.{job}.sha256")
        self.job = job

    @property
    def known(self) -> bool:
        return self.path.exists()

    def check(self, contender: str, output: Path) -> None:
        found = listed_names(output) if self.job == "-ls" else digest(output, hashed=self.job != "sort")
        if self.known:
            right, source = self.path.read_text().split()
            if found != right:
                raise BenchError(f"{contender}'s output in {output} is not {source}'s, whose digest is in {self.path}")
        elif contender != HOWDAH:
            self.path.write_text(f"{found} {contender}\n")
