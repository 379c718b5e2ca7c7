"""Who sat where: what a device did in a lesson, how a pupil stands on the list, and one team of one for each pupil."""

import re
import unicodedata

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_ANONYMISED = re.compile(r"(Pupil|Élève|Schüler) [BCDFGHJKMNPQRSTVWXZ]{4}")
_NAMING_A_TEAM = ("results", "totals", "members", "seats", "presences")
_SIGNS = str.maketrans(dict.fromkeys("’‘ʼ`´′", "'") | dict.fromkeys("‐‑‒–—−", "-"))


def upgrade() -> None:
    op.add_column("teams", sa.Column("merged_into", sa.Integer()))
    op.add_column("pupils", sa.Column("status", sa.Text(), nullable=False, server_default="listed"))
    op.add_column("assignments", sa.Column("missed_lesson", sa.Integer()))
    op.add_column("seats", sa.Column("by_pupil", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("phones", sa.Column("asked_team_id", sa.Integer()))
    op.add_column("phones", sa.Column("edition", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("phones", sa.Column("ticked", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("members", sa.Column("void", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "visits",
        sa.Column("lesson_id", sa.Integer(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("names_made", sa.Integer(), nullable=False),
        sa.Column("left_team_id", sa.Integer()),
        sa.Column("farewell", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["lesson_id"], ["lessons.id"], name=op.f("fk_visits_lesson_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("lesson_id", "token", name=op.f("pk_visits")),
    )
    op.create_index(op.f("ix_visits_lesson_id"), "visits", ["lesson_id"])
    op.create_index(op.f("ix_visits_token"), "visits", ["token"])
    _read_names_again()
    _join_teams_of_one()


def _run(sql: str, **values: object) -> sa.CursorResult[*tuple[object, ...]]:
    return op.get_bind().execute(sa.text(sql), values)


def _read_names_again() -> None:
    """A name's key now ignores the shape of an apostrophe or a hyphen, and what cannot be seen."""
    for pupil, name, old_key in _run("SELECT id, name, name_key FROM pupils").all():
        shown = "".join(sign for sign in str(name).translate(_SIGNS) if unicodedata.category(sign) != "Cf")
        key = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", " ".join(shown.split()))).casefold()
        if key != old_key:
            _run("UPDATE pupils SET name_key = :key WHERE id = :pupil", key=key, pupil=pupil)
        if _ANONYMISED.fullmatch(str(name)):
            _run("UPDATE pupils SET status = 'anonymised' WHERE id = :pupil", pupil=pupil)


def _join_teams_of_one() -> None:
    """A merged pupil had two, which only the standings added up. The first takes over the other's rounds.

    Where both played a round, the first one's result stands, as it did in the standings. Teams that other pupils
    played in, on a shared tablet, stay apart.
    """
    pairs = _run("""
        SELECT later.id, min(first.id) FROM teams later
        JOIN teams first ON first.pupil_id = later.pupil_id AND first.id < later.id
        WHERE NOT EXISTS (
            SELECT 1 FROM members WHERE team_id IN (first.id, later.id) AND members.pupil_id <> later.pupil_id
        )
        GROUP BY later.id ORDER BY later.id
    """)
    both_played = "team_id = :old AND round_id IN (SELECT round_id FROM results WHERE team_id = :kept AND NOT void)"
    both_seated = "team_id = :old AND lesson_id IN (SELECT lesson_id FROM seats WHERE team_id = :kept)"
    for old, kept in pairs.all():
        for statement in (
            f"DELETE FROM totals WHERE {both_played}",
            f"UPDATE results SET void = TRUE WHERE {both_played}",
            f"DELETE FROM seats WHERE {both_seated}",
            *(f"UPDATE {table} SET team_id = :kept WHERE team_id = :old" for table in _NAMING_A_TEAM),
            "UPDATE teams SET merged_into = :kept WHERE id = :old",
        ):
            _run(statement, old=old, kept=kept)
