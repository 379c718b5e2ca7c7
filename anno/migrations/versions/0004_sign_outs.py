"""Sign-ins that have ended."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "sign_outs",
        sa.Column("bearer", sa.Text(), nullable=False),
        sa.Column("teacher_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["teacher_id"], ["teachers.id"], name=op.f("fk_sign_outs_teacher_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("bearer", name=op.f("pk_sign_outs")),
    )
    op.create_index(op.f("ix_sign_outs_teacher_id"), "sign_outs", ["teacher_id"])
