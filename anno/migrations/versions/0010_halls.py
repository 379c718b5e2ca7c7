"""Indexes that find one pupil in a hall, and the rounds whose results follow their totals."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_index("ix_phones_of_device", "phones", ["lesson_id", "token"])
    op.create_index("ix_phones_of_pupil", "phones", ["lesson_id", "pupil_id", "waiting", "asked_team_id"])
    op.create_index("ix_phones_asking", "phones", ["lesson_id", "asked_team_id"])
    op.create_index("ix_presences_of_team", "presences", ["lesson_id", "team_id", "pupil_id"])
    op.create_index("ix_pupils_of_name", "pupils", ["course_id", "name_key", "status"])
    op.create_table(
        "owed_results",
        sa.Column("round_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["round_id"], ["rounds.id"], name=op.f("fk_owed_results_round_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("round_id", name=op.f("pk_owed_results")),
        sqlite_autoincrement=True,
    )
