"""Times Howdah beside its peers, checks that their outputs agree, and prints a Markdown table."""

import argparse
import os
import shutil
import sys
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path

from agreement import Agreement
from contenders import DEFAULT_PEERS, PEERS, Contender, Folders, build_howdah, howdah
from measure import BenchError, Measurement, measure, warm
from report import figures, table
from targets import HOWDAH, PerByte, Row, SerialFraction
from workloads import WORKLOADS, Workload


def list_of(known: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = [] if text == "none" else text.split(",")
        if unknown := [name for name in names if name not in known]:
            raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(known)}")
        return names

    return parse


def parse_arguments() -> argparse.Namespace:
    names = [work.name for work in WORKLOADS]
    usual = [work.name for work in WORKLOADS if work.by_default]
    data = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "howdah-bench"
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__, epilog=f"Workloads: {', '.join(names)}.")
    add = parser.add_argument
    add("--only", type=list_of(names), default=usual, metavar="NAME,...", help="default: all but those of 10 GB")
    add(
        "--peers", type=list_of(PEERS), default=DEFAULT_PEERS, help=f"of {','.join(PEERS)}, or none; default: no hadoop"
    )
    add("--howdah", metavar="PATH", help="a binary to time instead of building one, or none for the peers alone")
    add("--data", type=Path, default=data, metavar="DIR", help="for inputs, outputs and spills; default: %(default)s")
    add("--scale", type=float, default=1, help="multiplies the size of each input; default: 1")
    add("--repeat", type=int, default=3, metavar="N", help="runs of each contender; default: 3")
    options = parser.parse_args()
    if options.repeat < 1 or options.scale <= 0:
        parser.error("--repeat and --scale must be positive")
    return options


def select(names: Collection[str]) -> list[Workload]:
    """The named workloads, and those that their targets refer to."""
    targets = [work.target for work in WORKLOADS if work.name in names]
    bases = [target.base for target in targets if isinstance(target, PerByte | SerialFraction)]
    return [work for work in WORKLOADS if work.name in (*names, *bases)]


def race(work: Workload, contenders: Mapping[str, Contender], folders: Folders, repeat: int) -> Row:
    """The contenders take turns, so that a slow spell of the machine falls on all of them."""
    agreement = Agreement(folders.input, work.job)
    runs: dict[str, list[Measurement]] = {name: [] for name in contenders if name in (*work.peers, HOWDAH)}
    for name in [*runs] * repeat:
        command = contenders[name](work, folders)
        warm(folders.input)
        runs[name].append(measure(command, folders.output))
        agreement.check(name, folders.output)
        remark = "" if agreement.known else " (unchecked: no peer has run on this input)"
        print(f"{work.name}, {name}: {figures(runs[name][-1])}{remark}", file=sys.stderr)
        shutil.rmtree(folders.output)
    return {name: Measurement(min(found).seconds, max(run.peak_mb for run in found)) for name, found in runs.items()}


def main() -> None:
    options = parse_arguments()
    # Howdah goes last, so that there is a peer's result to check it against.
    contenders = {name: PEERS[name] for name in options.peers}
    if options.howdah != "none":
        contenders[HOWDAH] = partial(howdah, Path(options.howdah).resolve() if options.howdah else build_howdah())

    data = options.data.resolve()
    scratch = data / f"scratch-{os.getpid()}"
    scratch.mkdir(parents=True)
    workloads = select(options.only)
    rows = {}
    for work in workloads:
        folders = Folders(work.input.generate(data, options.scale), scratch / "out", scratch)
        rows[work.name] = race(work, contenders, folders, options.repeat)
    shutil.rmtree(scratch)
    print(table(workloads, rows, options.repeat, options.scale))


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
