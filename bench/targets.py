"""What Howdah must reach in a row, and whether it did."""

from collections.abc import Mapping
from dataclasses import dataclass

from measure import CORES, Measurement

HOWDAH = "howdah"

Row = Mapping[str, Measurement]
"""One workload's measurements, by contender."""


def speedup(row: Row) -> float | None:
    """How many times faster Howdah was than the fastest peer, if both ran."""
    peers = [found.seconds for name, found in row.items() if name != HOWDAH]
    return min(peers) / row[HOWDAH].seconds if peers and HOWDAH in row else None


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


@dataclass(frozen=True)
class Faster:
    """So many times faster than the fastest peer, perhaps within a peak resident size."""

    times: float
    peak_mb: int | None = None

    def __str__(self) -> str:
        return f"{self.times}x" + (f", under {self.peak_mb} MB" if self.peak_mb else "")

    def judge(self, row: Row, _: Mapping[str, Row]) -> str:
        if self.peak_mb and row[HOWDAH].peak_mb >= self.peak_mb:
            return verdict(False)
        ratio = speedup(row)
        return "" if ratio is None else verdict(ratio >= self.times)


@dataclass(frozen=True)
class Within:
    """A fixed time, on top of that of the peer `plus` if one is named."""

    seconds: float
    plus: str | None = None

    def __str__(self) -> str:
        return f"under {self.seconds * 1000:.0f} ms" + (f" plus {self.plus}" if self.plus else "")

    def judge(self, row: Row, _: Mapping[str, Row]) -> str:
        if self.plus and self.plus not in row:
            return ""
        return verdict(row[HOWDAH].seconds < self.seconds + (row[self.plus].seconds if self.plus else 0))


@dataclass(frozen=True)
class FasterThan:
    """So many times faster than each named peer. Only the peers that ran are judged."""

    times: Mapping[str, float]

    def __str__(self) -> str:
        return ", ".join(f"{times}x {peer}" for peer, times in self.times.items())

    def judge(self, row: Row, _: Mapping[str, Row]) -> str:
        ratios = {peer: row[peer].seconds / row[HOWDAH].seconds for peer in self.times if peer in row}
        return "; ".join(f"{ratio:.2f}x {peer}, {verdict(ratio >= self.times[peer])}" for peer, ratio in ratios.items())


@dataclass(frozen=True)
class NearPeer:
    """At most so many times as long as the fastest peer."""

    at_most: float

    def __str__(self) -> str:
        return f"time within {self.at_most}x"

    def judge(self, row: Row, _: Mapping[str, Row]) -> str:
        ratio = speedup(row)
        return "" if ratio is None else f"{1 / ratio:.2f}x, {verdict(1 / ratio <= self.at_most)}"


@dataclass(frozen=True)
class PerByte:
    """A time per byte at most `at_most` times that of the row `base`, on an input `larger` times the size."""

    base: str
    larger: int
    at_most: float

    def __str__(self) -> str:
        return f"time per byte within {self.at_most}x of {self.base}"

    def judge(self, row: Row, rows: Mapping[str, Row]) -> str:
        ratio = row[HOWDAH].seconds / self.larger / rows[self.base][HOWDAH].seconds
        return f"{ratio:.2f}x, {verdict(ratio <= self.at_most)}"


@dataclass(frozen=True)
class SerialFraction:
    """The Karp-Flatt metric, from this row on one thread and the row `base` on all cores."""

    base: str

    def __str__(self) -> str:
        return "serial fraction"

    def judge(self, row: Row, rows: Mapping[str, Row]) -> str:
        if CORES == 1:
            return "needs two cores"
        gain = row[HOWDAH].seconds / rows[self.base][HOWDAH].seconds
        return f"{(1 / gain - 1 / CORES) / (1 - 1 / CORES):.1%} ({gain:.2f}x on {CORES} cores)"


Target = Faster | Within | FasterThan | NearPeer | PerByte | SerialFraction
