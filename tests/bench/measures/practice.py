"""Dealing one pupil's practice in a large course, over HTTP."""

import time
from datetime import date, timedelta
from itertools import count, islice
from random import Random
from statistics import median

from sqlalchemy import URL, create_engine, insert

from anno.models import Course, Lesson, Member, PlayedCard, Pupil, Round, Team
from anno.models.lessons import PODIUM
from anno.models.rounds import DONE
from anno.rules.table import Table
from anno.services.content import library
from anno.services.game.serializing import dump_table
from anno.services.names import pupil_key
from tests.bench import sites
from tests.bench.classroom import RUNS
from tests.bench.report import Row

PUPILS, TEAMS, LESSONS, TEAM_ROUNDS, CARDS, PRACTICES = 300, 75, 400, 2, 6, 50
TIMED = RUNS + 1  # Pupils.
TARGET = 100
CODE = "ABCDEF"


async def measure():
    async with sites.started() as site:
        _fill(site)
        first = await _deal(site, 1)
        await site.teacher.get("/packs?q=war")  # A server reads each shipped unit once, and a search reads them all.
        others = [await _deal(site, pupil) for pupil in range(2, TIMED + 1)]
    taken = median(others)
    name = f"A practice deal for {PUPILS} pupils and {LESSONS} lessons"
    return [Row(name, f"under {TARGET} ms", f"{taken:.0f} ms; the server's first {first:.0f} ms", taken < TARGET)]


async def _deal(site, pupil):
    """The pupil's page is not opened first, or it would have worked out the schedule already."""
    phone = site.browser()
    await phone.get("/me")
    await phone.post("/me", name=f"Pupil {pupil}", code=CODE)
    started = time.perf_counter()
    reply = await phone.post(f"/me/{pupil}/practice")
    taken = (time.perf_counter() - started) * 1000
    assert (await phone.get(reply.header("hx-redirect"))).text.count('class="title"') == CARDS
    return taken


class _Tables:
    """Written straight to the database, a lesson at a time, since there are over a million results."""

    def __init__(self, connection):
        self.connection, self.random, self.lessons, self.rounds = connection, Random(1), count(1), count(1)

    def add(self, table, rows):
        self.connection.execute(insert(table), rows)

    def lesson(self, days_ago, **columns):
        day = date.today() - timedelta(days_ago)
        self.add(Lesson, [{"course_id": 1, "title": "Lesson", "stage": PODIUM, "day": day, **columns}])
        return next(self.lessons)

    def round(self, lesson, cards, teams, is_practice=False):
        """`teams` has each pupil's."""
        of_round = {"round_id": next(self.rounds)}
        plan = {"position": 0, "mode": "easy", "title": "Series", "source": {}, "dealt": dump_table(Table(cards))}
        self.add(Round, [{"lesson_id": lesson, "status": DONE, **plan}])
        self.add(Member, [{**of_round, "pupil_id": pupil, "team_id": team} for pupil, team in teams.items()])
        answers = [
            (of_round["round_id"], team, place, card.key, self.random.random() < 0.3)
            for team in set(teams.values())
            for place, card in enumerate(cards, 1)
        ]
        columns = "round_id, team_id, place, card_key, missed, points, void"
        self.connection.exec_driver_sql(f"INSERT INTO results ({columns}) VALUES (?, ?, ?, ?, ?, 0, 0)", answers)
        if not is_practice:
            self.add(PlayedCard, [{**of_round, "card_key": card.key} for card in cards])


def _fill(site):
    """A lesson a day, with two rounds in teams and an exit ticket. The pupils who are timed have often practised."""
    engine = create_engine(URL.create("sqlite", database=str(site.file)))
    pupils = range(1, PUPILS + 1)
    shelf = [series.cards[:CARDS] for pack in library.shipped() for series in pack.series if series.cards]
    cards = [card for series in shelf for card in series]
    with engine.begin() as connection:
        tables = _Tables(connection)
        random = tables.random
        names = {one: f"Pupil {one}" for one in pupils}
        tables.add(Course, [{"owner_id": 1, "title": "History"}])
        tables.add(
            Pupil,
            [{"course_id": 1, "name": name, "name_key": pupil_key(name), "code": CODE} for name in names.values()],
        )
        tables.add(Team, [{"course_id": 1, "name": name, "look": 0, "pupil_id": one} for one, name in names.items()])
        tables.add(Team, [{"course_id": 1, "name": f"Team {one}", "look": one} for one in range(TEAMS)])
        for days_ago in range(LESSONS, 0, -1):
            lesson = tables.lesson(days_ago)
            present = random.sample(pupils, PUPILS * 19 // 20)
            played = random.sample(shelf, TEAM_ROUNDS)
            for series in played:
                tables.round(lesson, series, {one: PUPILS + at % TEAMS + 1 for at, one in enumerate(present)})
            tables.round(lesson, played[0], {one: one for one in present})
            for pupil in islice(pupils, TIMED if days_ago % (LESSONS // PRACTICES) == 0 else 0):
                practice = tables.lesson(days_ago, pupil_id=pupil, spaced=True, practice=True)
                for _ in range(3):
                    tables.round(practice, tuple(random.sample(cards, CARDS)), {pupil: pupil}, is_practice=True)
    engine.dispose()
