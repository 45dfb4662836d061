"""A Luigi pipeline on the `hadoop` command: it uploads a file, counts its words, and fetches the counts."""

from collections.abc import Iterator
from pathlib import Path

import luigi
from luigi.contrib.hadoop import JobTask
from luigi.contrib.hdfs import HdfsTarget, PlainDir


class Upload(luigi.Task):
    source = luigi.Parameter()

    def output(self) -> HdfsTarget:
        return HdfsTarget("/pipeline/text")

    def run(self) -> None:
        with self.output().open("w") as target:
            target.write(Path(self.source).read_text())


class Count(JobTask):
    source = luigi.Parameter()
    n_reduce_tasks = 2

    def requires(self) -> Upload:
        return Upload(self.source)

    def output(self) -> HdfsTarget:
        return HdfsTarget("/pipeline/counts", format=luigi.format.UTF8 >> PlainDir)

    def mapper(self, line: str) -> Iterator[tuple[str, int]]:
        for word in line.split():
            yield word, 1

    def reducer(self, word: str, counts: Iterator[int]) -> Iterator[tuple[str, int]]:
        yield word, sum(counts)

    combiner = reducer


class Fetch(luigi.Task):
    source = luigi.Parameter()

    def requires(self) -> Count:
        return Count(self.source)

    def output(self) -> luigi.LocalTarget:
        return luigi.LocalTarget("counts")

    def run(self) -> None:
        with self.input().open() as counts, self.output().open("w") as target:
            target.writelines(sorted(counts))
