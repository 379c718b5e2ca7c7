"""Measure Anno against its targets, on loopback. With no option it takes several minutes."""

import argparse
import asyncio
import gc
import json
import sys

from tests.bench import fanout, machine, report
from tests.bench.classroom import RUNS
from tests.bench.measures import (
    heavy,
    importing,
    joining,
    knowing,
    lessons,
    practice,
    school,
    standings,
    starting,
    visit,
)

OTHERS = {
    "joining": joining.measure,
    "school": school.measure,
    "visit": visit.measure,
    "standings": standings.measure,
    "grid": knowing.measure,
    "practice": practice.measure,
    "import": importing.measure,
    "beside": heavy.beside,
    "export": heavy.exports,
    "insights": heavy.insights,
    "editing": heavy.editing,
    "start": starting.measure,
}
MEASURES = ("classroom", "hall", *OTHERS)
LONGEST_SECONDS = 1800


def options():
    parser = argparse.ArgumentParser("python -m tests.bench", description=__doc__)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--phones", type=int, metavar="N", help="only presses, answers and memory, with N phones")
    which.add_argument("--only", nargs="+", choices=MEASURES, default=MEASURES, help="only these measures")
    parser.add_argument("--runs", type=int, default=RUNS, metavar="N", help="runs of a lesson (default: %(default)s)")
    parser.add_argument("--json", action="store_true", help="end with the largest lesson's figures as one line")
    chosen = parser.parse_args()
    if not (chosen.phones is None or 1 <= chosen.phones <= 5000) or not 1 <= chosen.runs <= 20:
        parser.error("--phones is from 1 to 5000, and --runs from 1 to 20.")
    if chosen.json and not {"classroom", "hall"} & set(chosen.only):
        parser.error("--json gives a lesson's figures, so it needs classroom or hall.")
    return chosen


async def measure(chosen):
    rows, found = [], None
    if chosen.phones:
        found = await fanout.measure(chosen.phones, chosen.runs)
        return lessons.rows(found), found
    for name in (name for name in MEASURES if name in chosen.only):
        print(f"Measuring: {name}", file=sys.stderr)
        if name == "classroom":
            found = await fanout.measure(lessons.CLASSROOM, chosen.runs)
            rows += lessons.rows(found)[:1]
        elif name == "hall":
            found = await fanout.measure(lessons.HALL, chosen.runs, lessons.ROUNDS)
            press, answers, memory = lessons.rows(found)
            rows += [press, answers, await lessons.cost(found), memory]
        else:
            rows += await OTHERS[name]()
        print(f"  {rows[-1].measured}", file=sys.stderr)
    return rows, found


def main():
    chosen = options()
    gc.freeze()  # The client's own collections would be counted as the servers' time.
    rows, found = machine.run(asyncio.wait_for(measure(chosen), LONGEST_SECONDS))
    print(machine.hardware(), report.table(rows), *([lessons.presses(found)] if found else []), sep="\n\n")
    if chosen.json:
        print(json.dumps(found.summary()))


if __name__ == "__main__":
    main()
