"""The standings page of a large course, over HTTP."""

import time
from random import Random
from statistics import median

from sqlalchemy import URL, create_engine, insert

from anno.models import Course, Lesson, Member, Pupil, Result, Round, Team, Total
from anno.models.lessons import PODIUM
from anno.models.rounds import DONE
from tests.bench import sites
from tests.bench.classroom import RUNS
from tests.bench.report import Row

PUPILS, TEAMS, ROUNDS_IN_A_LESSON, CARDS = 300, 75, 5, 7
FEW, MANY = 10, 100


async def measure():
    """Each size has its own database, so that the small one does not pay for the large one's rows."""
    async with sites.started() as small, sites.started() as large:
        _fill(small, FEW)
        _fill(large, MANY)
        runs = [(await _load(small), await _load(large)) for _ in range(RUNS)]
    few, many = map(median, zip(*runs, strict=True))
    return [
        Row(
            f"Standings for {PUPILS} pupils and {MANY} lessons",
            f"under 200 ms, and at most 12 times {FEW} lessons",
            f"{many:.0f} ms, {many / few:.1f} times {few:.0f} ms",
            many < 200 and many <= 12 * few,
        )
    ]


async def _load(site):
    started = time.perf_counter()
    page = await site.teacher.get("/courses/1/standings")
    taken = (time.perf_counter() - started) * 1000
    assert page.text.count("<bdi>Pupil ") == PUPILS
    return taken


def _fill(site, lessons):
    """Written straight to the tables, since playing 500 rounds would take minutes."""
    random, pupils, teams = Random(lessons), range(1, PUPILS + 1), range(1, TEAMS + 1)
    rows = {
        Course: [{"owner_id": 1, "title": "History"}],
        Pupil: [{"course_id": 1, "name": f"Pupil {one}", "name_key": f"pupil {one}", "code": "X"} for one in pupils],
        Team: [{"course_id": 1, "name": f"Team {one}", "look": one} for one in teams],
        Lesson: [{"course_id": 1, "title": f"Lesson {one}", "stage": PODIUM} for one in range(lessons)],
        **{table: [] for table in (Round, Member, Result, Total)},
    }
    for lesson in range(1, lessons + 1):
        present = random.sample(pupils, PUPILS * 19 // 20)
        for position in range(ROUNDS_IN_A_LESSON):
            plan = {"position": position, "mode": "hard", "title": "Series", "source": {}}
            rows[Round].append({"lesson_id": lesson, "status": DONE, **plan})
            of_round = {"round_id": len(rows[Round])}
            rows[Member] += [{**of_round, "pupil_id": one, "team_id": at % TEAMS + 1} for at, one in enumerate(present)]
            for team in teams:
                points, whose = random.choices(range(6), k=CARDS), {**of_round, "team_id": team}
                card = {"most": 5, "card_key": "base/base-001", "title": "The first telephone is patented"}
                rows[Result] += [{**whose, **card, "card": index, "points": one} for index, one in enumerate(points)]
                rows[Total].append({**whose, "points": sum(points), "most": 5 * CARDS})
    engine = create_engine(URL.create("sqlite", database=str(site.file)))
    with engine.begin() as connection:
        for table, values in rows.items():
            connection.execute(insert(table), values)
    engine.dispose()
