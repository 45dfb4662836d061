"""Seeded inputs: `inputs.py SHAPE BYTES FILES plain|gzip FOLDER`.

A shape is an endless stream of chunks of whole lines, which is cut to size. This runs as a process of its own
because a child inherits its parent's peak memory, and so the process that measures must stay small.
"""

import gzip
import io
import shutil
import string
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator
from numpy.typing import NDArray

Chunks = Iterator[bytes]
Rows = NDArray[np.uint8]

SEED = 2004
CHUNK_LINES = 100_000
VOCABULARY = 1_000_000
WORDS_PER_LINE = 12
RECORD_BYTES = 100
SHARED_PREFIX = "https://www.example.org/catalogue/items/"
GIANT_SHARE = 0.9
NON_ASCII_LETTERS = "абвгдежзиклмнопαβγδéñü山川海空象🐘"


def vocabulary(rng: Generator, letters: str) -> pl.Series:
    """Distinct words, commonest first. As in a language, rare words are longer."""
    lengths = 1 + rng.poisson(0.335 * np.log(np.arange(1, VOCABULARY + 1)))
    text = "".join(rng.choice(list(letters), 2 * int(lengths.sum())).tolist())
    found: dict[str, None] = {}
    start = 0
    for length in lengths.tolist():
        end = start + length
        while text[start:end] in found:
            end += 1
        found[text[start:end]] = None
        start = end
    return pl.Series(list(found))


def joined(columns: list[pl.Series], separator: str) -> bytes:
    """One line for each row of the columns."""
    lines = io.BytesIO()
    table = pl.DataFrame({str(place): column for place, column in enumerate(columns)})
    table.write_csv(lines, separator=separator, include_header=False, quote_style="never")
    return lines.getvalue()


def words(rng: Generator, letters: str = string.ascii_lowercase, prefix: str = "", giant: float = 0) -> Chunks:
    """Words by Zipf's law. The share `giant` of them is replaced by one word."""
    known = prefix + vocabulary(rng, letters)
    while True:
        ranks = np.exp(rng.random((WORDS_PER_LINE, CHUNK_LINES)) * np.log(VOCABULARY + 1)).astype(np.uint32) - 1
        if giant:
            ranks[rng.random(ranks.shape) < giant] = 1000
        yield joined([known.gather(column) for column in ranks], " ")


def digits(numbers: NDArray[np.uint64], count: int) -> Rows:
    """The low `count` base-64 digits of each number, as characters that sort as the numbers do."""
    shifts = np.arange(6 * (count - 1), -1, -6, dtype=np.uint64)
    return ((numbers[:, None] >> shifts) & 63).astype(np.uint8) + np.uint8(ord("0"))


def distinct_words(rng: Generator) -> Chunks:
    """Ten-byte words that never repeat: multiplying by an odd number permutes the integers modulo 2^60."""
    odd = rng.integers(1 << 59, 1 << 60, dtype=np.uint64) | np.uint64(1)
    serials = np.arange(CHUNK_LINES * WORDS_PER_LINE, dtype=np.uint64)
    while True:
        cells = np.full((len(serials), 11), ord(" "), np.uint8)
        cells[:, :10] = digits(serials * odd, 10)
        cells[WORDS_PER_LINE - 1 :: WORDS_PER_LINE, 10] = ord("\n")
        yield cells.tobytes()
        serials += np.uint64(len(serials))


def temperatures(rng: Generator) -> Chunks:
    """`year,temperature` to a tenth of a degree. All readings of the first year are below zero."""
    while True:
        years = rng.integers(1900, 2026, CHUNK_LINES)
        tenths = np.rint(rng.normal(80, 85, CHUNK_LINES)).astype(np.int64)
        tenths = np.where(years == 1900, -1 - np.abs(tenths), tenths)
        yield joined([pl.Series(years), pl.Series(tenths / 10)], ",")


def spreadsheet(rng: Generator) -> Chunks:
    """Temperatures as a spreadsheet saves them: a header, every field in quotes, and CRLF."""
    yield b'"year","temperature"\r\n'
    for chunk in temperatures(rng):
        yield b'"' + chunk.replace(b",", b'","').replace(b"\n", b'"\r\n"')[:-1]


def random_records(rng: Generator) -> Rows:
    rows = rng.integers(ord("0"), ord("0") + 64, (CHUNK_LINES, RECORD_BYTES), np.uint8)
    rows[:, -1] = ord("\n")
    return rows


def records(rng: Generator, prefix: str = "", giant: float = 0) -> Chunks:
    """Random lines of 100 bytes. The share `giant` of them is replaced by one line."""
    common = random_records(rng)[0]
    while True:
        rows = random_records(rng)
        rows[rng.random(CHUNK_LINES) < giant] = common
        rows[:, : len(prefix)] = np.frombuffer(prefix.encode(), np.uint8)
        yield rows.tobytes()


def keyed_records(rng: Generator) -> Chunks:
    """Random lines of 100 bytes with a tab after the first ten, so that streaming adds none."""
    while True:
        rows = random_records(rng)
        rows[:, 10] = ord("\t")
        yield rows.tobytes()


def sorted_records(rng: Generator) -> Chunks:
    last = np.uint64(0)
    while True:
        keys = last + np.cumsum(rng.integers(1, 1 << 32, CHUNK_LINES, np.uint64))
        rows = random_records(rng)
        rows[:, :10] = digits(keys, 10)
        yield rows.tobytes()
        last = keys[-1]


def one_line(_: Generator) -> Chunks:
    while True:
        yield b"the quick brown fox jumps over the lazy dog\n"


SHAPES: dict[str, Callable[[Generator], Chunks]] = {
    "words": words,
    "words-distinct": distinct_words,
    "words-giant-key": lambda rng: words(rng, giant=GIANT_SHARE),
    "words-prefix": lambda rng: words(rng, prefix=SHARED_PREFIX),
    "words-non-ascii": lambda rng: words(rng, letters=NON_ASCII_LETTERS),
    "line": one_line,
    "temperatures": temperatures,
    "spreadsheet": spreadsheet,
    "records": records,
    "records-keyed": keyed_records,
    "records-giant-key": lambda rng: records(rng, giant=GIANT_SHARE),
    "records-prefix": lambda rng: records(rng, prefix=SHARED_PREFIX),
    "records-sorted": sorted_records,
}


def write(chunks: Chunks, size: int, files: int, packed: bool, folder: Path) -> None:
    """Fills each file with its share of `size`, rounded up to a whole line."""
    chunk, start = b"", 0
    for number in range(files):
        path = folder / f"{number:05}.txt"
        with gzip.GzipFile(f"{path}.gz", "wb", compresslevel=1, mtime=0) if packed else path.open("wb") as file:
            missing = max(size // files, 1)
            while missing > 0:
                if start == len(chunk):
                    chunk, start = next(chunks), 0
                end = chunk.index(b"\n", min(start + missing, len(chunk)) - 1) + 1
                missing -= file.write(chunk[start:end])
                start = end


def main(shape: str, size: str, files: str, encoding: str, folder: str) -> None:
    partial = Path(f"{folder}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    write(SHAPES[shape](np.random.default_rng(SEED)), int(size), int(files), encoding == "gzip", partial)
    partial.rename(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
