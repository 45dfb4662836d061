"""Runs `ranking.py` with mrjob's options, and prints its sorted output and then each step's own counters."""

import sys

from ranking import Ranking

job = Ranking(sys.argv[1:])
job.set_up_logging()
with job.make_runner() as runner:
    runner.run()
    for record in sorted(job.parse_output(runner.cat_output())):
        print(record)
    for step in runner.counters():
        print(sorted(step.get("Text", {}).items()))
