"""Writes data/, backup.zip and expected.json with the code of commit 0d73b3c, which it takes from git.

    python tests/released/0d73b3c/make.py

The files are committed, and stand for a school's data: a change that cannot open them needs a migration, not new files.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from contextlib import closing
from datetime import date
from pathlib import Path
from random import Random
from sqlite3 import connect
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
COMMIT = HERE.name
TEACHER = "Ms Marlowe"
PASSWORD = "correct horse"
PUPILS = ("Ada", "Bruno", "Chloé", "Dmitri", "Eve", "Farid")
OWN_SERIES = {
    "Flight": {"Balloon": 1783, "Airship": 1852, "Aeroplane": 1903, "Jet": 1939, "Satellite": 1957},
    "Print": {"Paper": 105, "Woodblock": 868, "Press": 1450, "Newspaper": 1605, "Linotype": 1886},
}


def main():
    with TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", COMMIT], cwd=HERE.parents[2], check=True, capture_output=True)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("ANNO_")}
        environment["PYTHONPATH"] = folder
        subprocess.run([sys.executable, __file__, folder], cwd=folder, env=environment, check=True)


def write(release):
    """Runs in a second process, in which `anno` is the release."""
    import anno
    from anno.commands.opening import opened
    from anno.services import backups

    assert Path(anno.__file__).is_relative_to(release)
    data = HERE / "data"
    shutil.rmtree(data, ignore_errors=True)
    with opened(data) as app:
        expected = fill(app)
        backups.save(HERE / "backup.zip")
    with closing(connect(data / "anno.sqlite3")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    (HERE / "expected.json").write_text(json.dumps(expected, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def believe(seat, card):
    """Each team is wrong in its own way, and always in the same way."""
    return max(1, card.back.date.first + Random(f"{seat} {card.front.title}").randint(-150, 150))


def fill(app):
    from anno.rules.modes import MODES
    from anno.services import courses, dealing, homework, lessons, library, plans, rematch, roster, simulation, teachers

    random = Random(1789)
    teacher = teachers.accept(teachers.invite(), TEACHER, PASSWORD)
    picture = write_cards(teacher)
    own, base = library.shelf(teacher.id)[:2]
    flight, printing = own.series
    shelf = iter(base.series)
    course = courses.create(teacher, "History, year 9")
    roster.enrol(course, [(name, f"S{number}") for number, name in enumerate(PUPILS)])
    pupils = roster.pupils_of(course.id)

    first = seated_lesson(course, "Week one", pupils, date(2025, 9, 1))
    for series, mode in ((flight, "easy"), (printing, "hard"), (next(shelf), "normal")):
        plans.add_series(first, teacher.id, series.key, mode)
    simulation.play_out(first, believe, random)
    second = seated_lesson(course, "Week two", pupils[1:], date(2025, 9, 8))
    for mode in ("competitive", "betting", "hard"):
        plans.add_series(second, teacher.id, next(shelf).key, mode)
    simulation.play_out(second, believe, random)

    work = homework.set_series(course, teacher, [flight.key, next(shelf).key], "easy", "At home", None, "first")
    simulation.play_out(homework.attempt(work, pupils[0], "phone-Ada"), believe, random)
    begun = homework.attempt(work, pupils[1], "phone-Bruno")
    simulation.answer(begun, believe)
    again = rematch.prepare(course)

    planned = lessons.create(course, "Next week")
    plans.add_series(planned, teacher.id, printing.key, "normal")
    plans.add_series(planned, teacher.id, next(shelf).key, "hard")
    # In a course of its own, which has not seen the teacher's cards, so that the hand holds some of them.
    hand = lessons.create(courses.create(teacher, "History, year 8"), "Dealt")
    cards = dealing.deal(hand, [own], dealing.Wish(), random)
    plans.add(hand, "easy", "A mixed hand", plans.cards_source(sorted(cards, key=lambda card: card.front.title)))

    left_open = {mode: leave_open(course, teacher, pupils, mode, next(shelf), random) for mode in MODES}
    return {
        "teacher": TEACHER,
        "password": PASSWORD,
        "cookie": sign_in(app),
        "picture": picture,
        "course": course.id,
        "plan": planned.id,
        "hand": hand.id,
        "rematch": again.id,
        "homework": work.id,
        "homework_begun": begun.id,
        "open": left_open,
        "standings": standings_of(course),
    }


def write_cards(teacher):
    """Returns the name of the picture."""
    from PIL import Image

    from anno.formats.cards import CardData
    from anno.formats.pictures import clean_picture
    from anno.rules import parse_date
    from anno.services import cards, packs, series

    Image.new("RGB", (40, 30), "skyblue").save(drawn := io.BytesIO(), "PNG")
    pack = packs.create(teacher, "Inventions")
    added = []
    for title, events in OWN_SERIES.items():
        one = series.create(pack, title)
        for event, year in events.items():
            card = CardData(event, parse_date(str(year)), "technology", description=f"It came in {year}.")
            added.append(cards.add(one, card, b"" if added else clean_picture(drawn.getvalue())))
    return added[0].picture


def seated_lesson(course, title, pupils, day):
    from anno.services import joining, lessons, teams

    lesson = lessons.create(course, title)
    lessons.open_room(lesson)
    lessons.change(lesson, day=day)
    seats = [teams.add(lesson).id for _ in range(3)]
    for place, pupil in enumerate(pupils):
        joining.join(lesson, f"phone-{pupil.name}", pupil_id=pupil.id)
        joining.choose_team(lesson, f"phone-{pupil.name}", seats[place % len(seats)])
    return lesson


def leave_open(course, teacher, pupils, mode, series, random):
    """A round that is dealt, and in which those who are asked have saved a draft."""
    from anno.services import decks, plans, simulation

    lesson = seated_lesson(course, f"Open {mode}", pupils, date(2025, 9, 15))
    if mode == "doubt":
        decks.add(lesson, mode, {"teacher": None, "packs": ["theatre"], "categories": [], "levels": []}, {"hand": 3})
    else:
        plans.add_series(lesson, teacher.id, series.key, mode)
    for _ in range(1 if mode in ("easy", "normal", "hard") else 2):
        simulation.step(lesson, believe, random)
    simulation.answer(lesson, believe)
    return lesson.id


def sign_in(app):
    """The cookie of a browser that stays signed in across the upgrade."""
    from contextvars import Context

    app.config["WTF_CSRF_ENABLED"] = False
    browser = app.test_client()
    Context().run(browser.post, "/sign-in", data={"name": TEACHER, "password": PASSWORD, "remember": "y"})
    return browser.get_cookie("anno_remember").value


def standings_of(course):
    from anno.services import standings

    def lines(found):
        return {str(line.who.id): [line.who.name, line.place, line.overall, *line.cells] for line in found}

    table = standings.of(course)
    return {
        "lessons": [lesson.title for lesson in table.lessons],
        "teams": lines(table.teams),
        "pupils": lines(table.pupils),
        "alone": lines(table.alone),
    }


if __name__ == "__main__":
    if len(sys.argv) > 1:
        write(Path(sys.argv[1]))
    else:
        main()
