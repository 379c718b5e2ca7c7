"""Hiding what a long job makes or deletes, and an index that holds all that the insights read of a result."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    for table in ("courses", "packs", "imports"):
        op.add_column(table, sa.Column("hidden", sa.Text(), nullable=True))
    op.create_index("ix_results_of_card", "results", ["round_id", "void", "card", "missed", "points", "most", "off"])
    op.drop_index("ix_results_round_id", "results")
