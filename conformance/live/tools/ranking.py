"""An mrjob job of three steps, with combiners, counters and a secondary sort: each initial's commonest words."""

from collections.abc import Iterator
from itertools import islice

from mrjob.job import MRJob
from mrjob.step import MRStep

# Values are sorted as JSON text, so a count is subtracted from this to give numbers of one width, commonest first.
CEILING = 999_999


class Ranking(MRJob):
    SORT_VALUES = True

    def steps(self) -> list[MRStep]:
        return [
            MRStep(mapper=self.words, combiner=self.add, reducer=self.add),
            MRStep(mapper=self.by_initial, reducer=self.commonest, jobconf={"mapreduce.job.reduces": "3"}),
            MRStep(mapper=self.flatten),
        ]

    def words(self, _: None, line: str) -> Iterator[tuple[str, int]]:
        self.increment_counter("Text", "lines")
        for word in line.split():
            yield word, 1

    def add(self, word: str, counts: Iterator[int]) -> Iterator[tuple[str, int]]:
        yield word, sum(counts)

    def by_initial(self, word: str, count: int) -> Iterator[tuple[str, tuple[int, str]]]:
        self.increment_counter("Text", "distinct words")
        yield word[0], (CEILING - count, word)

    def commonest(self, initial: str, ranked: Iterator[tuple[int, str]]) -> Iterator[tuple[str, list[tuple[str, int]]]]:
        self.increment_counter("Text", "initials")
        yield initial, [(word, CEILING - rank) for rank, word in islice(ranked, 3)]

    def flatten(self, initial: str, words: list[tuple[str, int]]) -> Iterator[tuple[str, tuple[int, str, int]]]:
        for place, (word, count) in enumerate(words, 1):
            yield initial, (place, word, count)


if __name__ == "__main__":
    Ranking.run()
