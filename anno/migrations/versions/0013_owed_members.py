"""A hall's teams as they were when its answers closed, until they have been written as members."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "owed_members",
        sa.Column("round_id", sa.Integer(), nullable=False),
        sa.Column("seating", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["round_id"], ["rounds.id"], name=op.f("fk_owed_members_round_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("round_id", name=op.f("pk_owed_members")),
        sqlite_autoincrement=True,
    )
