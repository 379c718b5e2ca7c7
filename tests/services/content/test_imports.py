from datetime import timedelta

import pytest
from sqlalchemy import select

from anno.models import PendingImport, db
from anno.rules.messages import Refusal
from anno.services.content import imports, packs, previews
from anno.services.transactions import Missing, transaction

LIST = b"1066 - Hastings\n1215 - Magna Carta\n1485 - Bosworth"


def begin(teacher):
    return imports.begin(teacher, LIST, "", "Kings")


def pending_ids():
    return set(db.session.scalars(select(PendingImport.id)))


def test_an_old_import_is_gone(teacher):
    old = begin(teacher)
    old_id = old.id
    with transaction():
        old.touched -= imports.KEPT_FOR + timedelta(minutes=1)
    with pytest.raises(Missing):
        imports.owned(teacher, old_id)
    begin(teacher)
    assert old_id not in pending_ids()


def test_only_the_latest_few_are_kept(teacher):
    ids = [begin(teacher).id for _ in range(imports.MOST_PENDING + 1)]
    assert pending_ids() & set(ids) == set(ids[1:])


def test_a_row_mended_while_the_file_is_read_is_not_lost_in_silence(teacher, monkeypatch):
    pending, read = begin(teacher), imports.read

    def overtaken(source, memory):
        imports.mend(pending, 0, 0, {}, left_out=True)
        return read(source, memory)

    monkeypatch.setattr(imports, "read", overtaken)
    with pytest.raises(Refusal, match="changed in the meantime"):
        imports.confirm(pending, teacher, "Kings")
    assert not packs.of(teacher)


def test_a_kept_preview_follows_another_process_and_not_a_refused_change(app, teacher, monkeypatch):
    def titles():
        return [row.card and row.card.title for row in imports.look_over(pending)[1].rows][:2]

    monkeypatch.setattr(previews, "FEWEST_ROWS", 1)
    pending = begin(teacher)
    first, _ = titles()
    stale = previews.recall(pending.id)
    column = stale.source.grids[0].roles.index("title")
    imports.mend(pending, 0, 1, {column: "Mended"})
    assert titles() == [first, "Mended"]
    previews.keep(pending.id, stale)
    with pytest.raises(Missing):
        imports.assign(pending, 0, 99, "title")
    assert titles() == [first, "Mended"]
    import_id = pending.id
    imports.confirm(pending, teacher, "Kings", anyway=True)
    assert previews.recall(import_id) is None
