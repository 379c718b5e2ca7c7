"""Reading a large card file against one a tenth of its size."""

import gc
import time
from random import Random
from statistics import median

from anno.formats.interpreting.reading import read
from anno.formats.laying_out.loading import load
from tests.bench.classroom import RUNS
from tests.bench.report import Row

FEW, MANY = 2_000, 20_000
DATES = ("{year}", "{year}", "{year}", "{year} BCE", "c. {year}", "14 July {year}", "{year}-{later}")


async def measure():
    runs = [(_time(FEW, run), _time(MANY, run)) for run in range(RUNS)]
    few, many = map(median, zip(*runs, strict=True))
    measured = f"{many:.0f} ms, {many / few:.1f} times {few:.0f} ms"
    return [Row(f"Importing {MANY:,} cards", f"at most 12 times {FEW:,} cards", measured, many <= 12 * few)]


def card_file(cards, run=0):
    random, lines = Random(cards + run), ["series,title,date,category,description"]
    for card in range(cards):
        year = random.randrange(1000, 1990)
        date = random.choice(DATES).format(year=year, later=year + 20)
        lines.append(f'Series {card // 8},Event {card}/{run},{date},science,"What happened, and why it mattered."')
    return "\n".join(lines).encode()


def _time(cards, run):
    data = card_file(cards, run)
    gc.collect()
    started = time.perf_counter()
    reading = read(load(data, "cards.csv"))
    taken = (time.perf_counter() - started) * 1000
    assert sum(len(series.cards) for series in reading.pack.series) == cards
    return taken
