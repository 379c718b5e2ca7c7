import shutil

import pytest
from alembic.script import ScriptDirectory

from anno.models import schema
from tests.support.remote import Master
from tests.support.server import Server

LATER = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{head}"


def upgrade():
    with op.batch_alter_table("teachers", recreate="auto", table_kwargs={{"sqlite_autoincrement": True}}) as teachers:
        teachers.alter_column("name", existing_type=sa.Text, server_default="")
    op.execute("UPDATE courses SET title = title || ', upgraded'")
    {more}
"""


@pytest.fixture(scope="session")
def running(new_database, tmp_path_factory):
    """A server on each database, which the tests that leave it standing share."""
    with Server(tmp_path_factory.mktemp("running") / "data", ANNO_DATABASE_URL=new_database()) as server:
        server.master = Master(server)
        yield server


@pytest.fixture
def upgrade_anno(tmp_path, monkeypatch):
    """Gives Anno one more migration. On SQLite it rebuilds the table that all others hang from."""

    def upgrade(more=""):
        head = ScriptDirectory.from_config(schema.alembic_config()).get_current_head()
        migrations = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        (migrations / "versions" / "9999_later.py").write_text(LATER.format(head=head, more=more))
        monkeypatch.setattr(schema, "MIGRATIONS", migrations)

    return upgrade
