"""Marks for a gradebook, from what pupils answered alone: in rounds on their own, and at homework."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from sqlalchemy import exists, select

from anno.models import Assignment, Course, Lesson, Pupil, Round, db
from anno.models.rounds import DONE
from anno.rules.knowledge import ENOUGH_CARDS, Figure, row_knowledge
from anno.services.people import roster
from anno.services.reports import knowing


class Piece(NamedTuple):
    """Work that can be marked."""

    key: str
    title: str
    lesson: str  # Its title. Homework has none.
    day: date | None


class Line(NamedTuple):
    pupil: Pupil
    label: str
    marks: list[float | None]  # One for each column, and None for a pupil who gave no answer.
    cards: int  # That they rest on.


@dataclass(frozen=True)
class Sheet:
    headings: list[str]
    out_of: float
    lines: list[Line]  # In the order of the class list.

    @property
    def most_cards(self) -> int:
        return max((line.cards for line in self.lines), default=0)

    @property
    def is_too_early(self) -> bool:
        return self.most_cards / len(self.headings) < ENOUGH_CARDS

    @property
    def partial(self) -> list[Line]:
        """Those whose mark rests on only a part of the work."""
        return [line for line in self.lines if 0 < line.cards < self.most_cards]

    @property
    def unlisted(self) -> list[Line]:
        """Those whom a class list lacks, if there is one."""
        has_list = any(line.pupil.position is not None for line in self.lines)
        return [line for line in self.lines if has_list and line.pupil.position is None]

    @property
    def first_moved_up(self) -> Line | None:
        """The first whose line is not their place on the class list, because somebody before them has gone."""
        return next((line for place, line in enumerate(self.lines) if line.pupil.position not in (place, None)), None)


def pieces(course: Course) -> list[Piece]:
    """The newest first: rounds on their own, then homework that counts and that somebody has handed in."""
    in_class = select(Round, Lesson).join(Lesson).where(*knowing.counted(course), Round.own)
    found = [
        Piece(f"round-{round.id}", round.title, lesson.title, lesson.day)
        for round, lesson in db.session.execute(in_class.order_by(Lesson.day.desc(), Round.id.desc()))
    ]
    handed_in = exists().where(
        Lesson.assignment_id == Assignment.id, ~Lesson.practice, Round.lesson_id == Lesson.id, Round.status == DONE
    )
    homework = select(Assignment).where(Assignment.course_id == course.id, Assignment.counts != "none", handed_in)
    for assignment in db.session.scalars(homework.order_by(Assignment.id.desc())):
        found.append(Piece(f"homework-{assignment.id}", assignment.title, "", assignment.due))
    return found


def sheet(course: Course, chosen: Collection[Piece], out_of: float, title: str = "", apart: bool = False) -> Sheet:
    """One mark from all the chosen pieces, weighted by their cards, or with `apart` a mark for each."""
    figures = [_figures(course, piece) for piece in chosen]
    sizes = [_size(course, piece) for piece in chosen]
    pupils = roster.in_list_order(roster.named(roster.pupils_of(course.id)))
    labels = roster.labels(pupils)
    lines = []
    for pupil in pupils:
        own = [of_piece.get(pupil.id, Figure()) for of_piece in figures]
        whole = [replace(one, cards=max(one.cards, size)) if one else one for one, size in zip(own, sizes, strict=True)]
        marked = whole if apart else [knowing.total(whole)]
        marks = [round(figure.share * out_of, 1) if figure else None for figure in marked]
        lines.append(Line(pupil, labels[pupil.id], marks, knowing.total(own).cards))
    headings = list(map(_heading, chosen))
    if not apart:
        headings = [" ".join(title.split()) or ", ".join(dict.fromkeys(headings))[:200]]
    return Sheet(_each_once(headings), out_of, lines)


def _heading(piece: Piece) -> str:
    """With its day, since a gradebook writes over a column that has the same name."""
    return f"{piece.title} {piece.day or ''}".strip()


def _each_once(headings: list[str]) -> list[str]:
    numbers = [headings[: place + 1].count(heading) for place, heading in enumerate(headings)]
    return [one if number == 1 else f"{one} #{number}" for one, number in zip(headings, numbers, strict=True)]


def _behind(piece: Piece) -> Round | Assignment:
    kind, _, number = piece.key.partition("-")
    return db.session.get_one(Round, int(number)) if kind == "round" else db.session.get_one(Assignment, int(number))


def _size(course: Course, piece: Piece) -> int:
    """The cards of a whole homework. Those that a pupil stopped short of count as not known, or stopping would pay."""
    assignment = _behind(piece)
    if isinstance(assignment, Round):
        return 0
    is_attempt = Lesson.assignment_id == assignment.id
    answered = knowing.of_pupils(course, True, Round.position, is_attempt, *knowing.counted(course)).values()
    size = 0
    for position, planned in enumerate(assignment.plan.rounds, 1):
        dates = [card.back.date for card in planned.source.copies()]
        as_set = 0 if row_knowledge(dates) is None else len(dates)
        size += max((rounds[position].cards for rounds in answered if position in rounds), default=as_set)
    return size


def _figures(course: Course, piece: Piece) -> dict[int, Figure]:
    work = _behind(piece)
    if isinstance(work, Round):
        in_round = knowing.of_pupils(course, True, Round.id, Round.id == work.id)
        return {pupil: knowing.total(figures.values()) for pupil, figures in in_round.items()}
    is_attempt = Lesson.assignment_id == work.id
    counting = [~Lesson.practice] if work.counts == "best" else knowing.counted(course)
    attempts = knowing.of_pupils(course, True, Lesson.id, is_attempt, *counting)
    if work.counts == "best":  # By the cards known, so that an attempt cannot win by stopping early.
        return {pupil: max(some.values(), key=lambda one: one.weighted) for pupil, some in attempts.items()}
    return {pupil: knowing.total(some.values()) for pupil, some in attempts.items()}
