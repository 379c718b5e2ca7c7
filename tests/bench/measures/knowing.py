"""The grid of who knows what in a large course, over HTTP."""

import time
from random import Random
from statistics import median

from sqlalchemy import URL, create_engine, insert

from anno.models import Course, Knowledge, Lesson, Member, Pupil, Round, Team
from anno.models.lessons import PODIUM
from anno.models.rounds import DONE
from anno.services.content import library
from tests.bench import sites
from tests.bench.classroom import RUNS
from tests.bench.report import Row

PUPILS, TEAMS, LESSONS, TEAM_ROUNDS, UNITS, CARDS = 300, 75, 400, 2, 20, 6
TARGET = 500


async def measure():
    async with sites.started() as site:
        _fill(site)
        taken = {answers: median([await _load(site, answers) for _ in range(RUNS)]) for answers in ("alone", "team")}
    return [
        Row(
            f"The grid for {PUPILS} pupils and {LESSONS} lessons",
            f"under {TARGET} ms",
            f"{taken['alone']:.0f} ms alone, {taken['team']:.0f} ms in teams",
            max(taken.values()) < TARGET,
        )
    ]


async def _load(site, answers):
    started = time.perf_counter()
    page = await site.teacher.get(f"/courses/1/review?answers={answers}")
    taken = (time.perf_counter() - started) * 1000
    assert page.text.count('class="known k') == (PUPILS + 1) * (UNITS + 1)
    return taken


def _fill(site):
    """Each lesson has new teams, two rounds in them and an exit ticket. It is written straight to the tables."""
    random, pupils = Random(1), range(1, PUPILS + 1)
    units = [pack.key for pack in library.shipped()] + [str(9000 + one) for one in range(UNITS)]
    rows = {
        Course: [{"owner_id": 1, "title": "History"}],
        Pupil: [{"course_id": 1, "name": f"Pupil {one}", "name_key": f"pupil {one}", "code": "X"} for one in pupils],
        Team: [{"course_id": 1, "name": f"Pupil {one}", "look": one, "pupil_id": one} for one in pupils]
        + [{"course_id": 1, "name": f"Team {one}", "look": one, "pupil_id": None} for one in range(TEAMS)],
        Lesson: [{"course_id": 1, "title": f"Lesson {one}", "stage": PODIUM} for one in range(LESSONS)],
        **{table: [] for table in (Round, Member, Knowledge)},
    }
    for lesson in range(LESSONS):
        present = random.sample(pupils, PUPILS * 19 // 20)
        for position in range(TEAM_ROUNDS + 1):
            own = position == TEAM_ROUNDS
            plan = {"position": position, "mode": "hard", "title": "Series", "source": {}, "own": own}
            rows[Round].append(
                {"lesson_id": lesson + 1, "status": DONE, "unit": units[lesson * UNITS // LESSONS], **plan}
            )
            of_round = {"round_id": len(rows[Round])}
            teams = {one: one if own else PUPILS + at % TEAMS + 1 for at, one in enumerate(present)}
            rows[Member] += [{**of_round, "pupil_id": one, "team_id": team} for one, team in teams.items()]
            rows[Knowledge] += [
                {**of_round, "team_id": team, "value": random.uniform(-0.2, 1), "cards": CARDS}
                for team in sorted(set(teams.values()))
            ]
    engine = create_engine(URL.create("sqlite", database=str(site.file)))
    with engine.begin() as connection:
        for table, values in rows.items():
            connection.execute(insert(table), values)
    engine.dispose()
