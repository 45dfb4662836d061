"""Times the same jar on Howdah and on Hadoop's tuned local runner, and checks that their outputs agree."""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from agreement import Agreement
from contenders import HADOOP_JVM, PROGRAMS, ROOT, Folders, build_howdah, hadoop_tuning, prepare_hadoop
from main import list_of
from measure import BenchError, Command, measure, warm
from targets import HOWDAH
from workloads import RECORDS, TEMPERATURES, WORDS, Input

HADOOP = "hadoop"


@dataclass(frozen=True)
class Program:
    """A Java program that reads `input` and writes `output`, and how many times faster Howdah is to run it."""

    source: Path
    main: str
    input: Input
    target: float


JOBS = {
    "wordcount": Program(ROOT / "examples/java/WordCount.java", "org.apache.hadoop.examples.WordCount", WORDS, 4),
    "maxtemp": Program(ROOT / "examples/java/MaxTemperature.java", "MaxTemperature", TEMPERATURES, 3),
    "sort": Program(PROGRAMS / "TextSort.java", "TextSort", RECORDS, 2),
}


def parse_arguments() -> argparse.Namespace:
    data = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "howdah-bench"
    parser = argparse.ArgumentParser(prog="bench/jars", description=__doc__)
    add = parser.add_argument
    add("--only", type=list_of(JOBS), default=list(JOBS), help=f"of {','.join(JOBS)}; default: all")
    add("--runners", type=list_of([HADOOP, HOWDAH]), default=[HADOOP, HOWDAH], help="default: hadoop,howdah")
    add("--howdah", type=Path, metavar="PATH", help="a binary to time instead of building one")
    add("--data", type=Path, default=data, metavar="DIR", help="for inputs, outputs and spills; default: %(default)s")
    add("--scale", type=float, default=1, help="multiplies the size of each input; default: 1")
    add("--repeat", type=int, default=1, metavar="N", help="runs of each; default: 1")
    options = parser.parse_args()
    if options.repeat < 1 or options.scale <= 0:
        parser.error("--repeat and --scale must be positive")
    return options


def build_jar(program: Program, hadoop: str, folder: Path) -> Path:
    classpath = subprocess.check_output([hadoop, "classpath"], text=True).strip()
    classes, jar = folder / program.source.stem, folder / f"{program.source.stem}.jar"
    subprocess.run(["javac", "-proc:none", "-nowarn", "-cp", classpath, "-d", classes, program.source], check=True)
    subprocess.run(["jar", "-cf", jar, "-C", classes, "."], check=True)
    return jar


def configure(folder: Path, settings: Mapping[str, object]) -> dict[str, str]:
    """The settings go in a file, since not every program takes `-D`. Returns the environment that leads there."""
    root = Element("configuration")
    for name, value in settings.items():
        setting = SubElement(root, "property")
        SubElement(setting, "name").text = name
        SubElement(setting, "value").text = str(value)
    folder.mkdir(exist_ok=True)
    for file in ("core-site.xml", "mapred-site.xml"):
        ElementTree(root).write(folder / file)
    return {"HADOOP_CONF_DIR": str(folder)}


def race(job: str, commands: Mapping[str, Command], folders: Folders, repeat: int) -> dict[str, float]:
    agreement = Agreement(folders.input, job)
    best: dict[str, float] = {}
    for name in [*commands] * repeat:
        warm(folders.input)
        seconds = measure(commands[name], folders.output).seconds
        agreement.check(name, folders.output)
        remark = "" if agreement.known else " (unchecked: no peer has run on this input)"
        print(f"{job}, {name}: {seconds:.2f} s{remark}", file=sys.stderr)
        shutil.rmtree(folders.output)
        best[name] = min(seconds, best.get(name, seconds))
    return best


def main() -> None:
    options = parse_arguments()
    howdah = options.howdah.resolve() if options.howdah else build_howdah()
    data = options.data.resolve()
    scratch = data / f"scratch-{os.getpid()}"
    scratch.mkdir(parents=True)
    hadoop = prepare_hadoop(scratch / "classes")[0]
    rows = ["| Job | Hadoop | Howdah | Faster | Target |", "|---|--:|--:|--:|--:|"]
    for job in options.only:
        program = JOBS[job]
        folders = Folders(program.input.generate(data, options.scale), scratch / "output", scratch)
        words: list[str | Path] = ["jar", build_jar(program, hadoop, scratch), program.main, "input", "output"]
        tuned = configure(scratch / HADOOP, hadoop_tuning(folders, reducers=1)) | {"HADOOP_OPTS": HADOOP_JVM}
        # Howdah has its defaults. Its home is kept, with the jars that it fetched and compiled.
        plain = configure(scratch / HOWDAH, {"hadoop.tmp.dir": scratch}) | {"HOWDAH_HOME": str(data / "home")}
        commands = {HADOOP: Command([hadoop, *words], tuned), HOWDAH: Command([howdah, *words], plain)}

        link = scratch / "input"
        if HOWDAH in options.runners:
            link.symlink_to(program.input.generate(data, 1e-5))
            measure(commands[HOWDAH], folders.output)
            shutil.rmtree(folders.output)
            link.unlink()
        link.symlink_to(folders.input)
        best = race(job, {name: commands[name] for name in options.runners}, folders, options.repeat)
        link.unlink()

        times = [f"{best[name]:.1f} s" if name in best else "" for name in commands]
        ratio = f"{best[HADOOP] / best[HOWDAH]:.1f}x" if len(best) == len(commands) else ""
        rows.append(f"| {job} | {' | '.join(times)} | {ratio} | {program.target}x |")
    shutil.rmtree(scratch)
    print("\n".join(rows))


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
