"""Corrections that carry over.

Plans, homework and rematches find their cards by key, and do not play their stored copies. A date that was corrected
in a round stood only on that round's table, from where a rematch copied it. Each becomes an erratum, so none is lost.
"""

import json
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_ROUNDS = sa.text("""
    SELECT courses.owner_id, rounds.source, rounds.dealt
    FROM rounds JOIN lessons ON lessons.id = rounds.lesson_id JOIN courses ON courses.id = lessons.course_id
    WHERE rounds.dealt IS NOT NULL ORDER BY rounds.id
""").columns(owner_id=sa.Integer, source=sa.JSON, dealt=sa.Text)


def upgrade() -> None:
    errata = op.create_table(
        "errata",
        sa.Column("teacher_id", sa.Integer(), nullable=False),
        sa.Column("card_key", sa.Text(), nullable=False),
        sa.Column("wrong", sa.JSON(), nullable=False),
        sa.Column("right", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["teacher_id"], ["teachers.id"], name=op.f("fk_errata_teacher_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("teacher_id", "card_key", name=op.f("pk_errata")),
    )
    op.create_index(op.f("ix_errata_teacher_id"), "errata", ["teacher_id"])

    found: dict[tuple[int, str], dict[str, Any]] = {}
    for teacher_id, source, dealt in op.get_bind().execute(_ROUNDS):
        for key, wrong, right in _corrected(source, dealt):
            first_seen = {"teacher_id": teacher_id, "card_key": key, "wrong": wrong}
            found.setdefault((teacher_id, key), first_seen)["right"] = right
    op.bulk_insert(errata, list(found.values()))


def _corrected(source: dict[str, Any], dealt: str) -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
    """Each card whose date on the table is not the one that was planned, with both dates."""
    planned = {card["key"]: card["back"]["date"] | {"to_the_day": False} for card in source.get("cards", ())}
    for card in json.loads(dealt)["value"]["dealt"] if planned else ():
        played = card["back"]["date"] | {"to_the_day": False}
        if planned.get(card["key"], played) != played:
            yield card["key"], planned[card["key"]], played
