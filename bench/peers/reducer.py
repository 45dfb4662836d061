"""The tutorials' word-count reducer."""

import sys

last: str | None = None
total = 0
for line in sys.stdin:
    word, count = line.split("\t", 1)
    if word != last:
        if last is not None:
            print(f"{last}\t{total}")
        last, total = word, 0
    total += int(count)
if last is not None:
    print(f"{last}\t{total}")
