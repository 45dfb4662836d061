"""The Markdown table."""

import platform
from collections.abc import Mapping, Sequence

from measure import CORES, Measurement
from targets import HOWDAH, Row, speedup
from workloads import Workload


def figures(found: Measurement | None) -> str:
    if found is None:
        return ""
    time = f"{found.seconds:.2f} s" if found.seconds >= 0.1 else f"{found.seconds * 1000:.1f} ms"
    return f"{time}, {found.peak_mb:.0f} MB"


def size(count: float) -> str:
    if not count:
        return "one line"
    return f"{count / 1e6:,g} MB" if count >= 1e6 else f"{count / 1e3:g} kB"


def table(workloads: Sequence[Workload], rows: Mapping[str, Row], repeat: int, scale: float) -> str:
    ran = dict.fromkeys(name for row in rows.values() for name in row)
    contenders = sorted(ran, key=lambda name: name != HOWDAH)
    lines = [["Workload", "Input", *contenders, "Against the fastest peer", "Target", "Result"]]
    for work in workloads:
        row = rows[work.name]
        ratio = speedup(row)
        lines.append(
            [
                work.name,
                size(work.input.size * scale),
                *(figures(row.get(name)) for name in contenders),
                f"{ratio:.2f}x" if ratio else "",
                str(work.target),
                work.target.judge(row, rows) if HOWDAH in row else "",
            ]
        )
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    body = "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
    machine = f"{CORES} cores, {platform.system()} on {platform.machine()}"
    return f"{body}\n\nThe best time and the highest peak RSS of {repeat} run(s); {machine}."
