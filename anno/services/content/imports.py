"""A card file between its upload and the teacher's yes. Until then it is no part of any pack."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import select, update

from anno.formats.cards import PackData
from anno.formats.interpreting.reading import Memory, Reading, read
from anno.formats.laying_out.loading import load
from anno.formats.laying_out.source import Grid, Source
from anno.formats.unpacking.sheets import Row, tidy
from anno.models import Pack, PendingImport, PendingPicture, Series, StoredCard, Teacher, db
from anno.models.base import DELETED, now
from anno.models.packs import MendedRow
from anno.rules.dating.spelling import spell_date
from anno.rules.messages import Refusal
from anno.services import jobs
from anno.services.access import found
from anno.services.content import copying, leftovers, library, previews
from anno.services.content.previews import Preview
from anno.services.transactions import Missing, Unconfirmed, transaction

KEPT_FOR = timedelta(days=1)
MOST_PENDING = 10
_DELETE = update(PendingImport).filter_by(hidden=None).values(hidden=DELETED)


def begin(teacher: Teacher, data: bytes, name: str, untitled: str, language: str = "en") -> PendingImport:
    """The title and the language are for a file that states neither."""
    source = load(data, name, language)
    source.title = source.title or untitled
    source.across = True
    pending = PendingImport(owner_id=teacher.id, source=source.to_json())
    with jobs.making(pending, _keep_pictures(pending, source.pictures)):
        _make_room(teacher)
    leftovers.clear_some()
    return pending


def _keep_pictures(pending: PendingImport, files: Mapping[str, bytes]) -> jobs.Steps:
    for name, data in files.items():
        db.session.add(PendingPicture(import_id=pending.id, name=name, data=data))
        yield


def _make_room(teacher: Teacher) -> None:
    mine = select(PendingImport.id).filter_by(owner_id=teacher.id, hidden=None).order_by(PendingImport.id.desc())
    surplus = db.session.scalars(mine.offset(MOST_PENDING)).all()
    expired = PendingImport.touched < now() - KEPT_FOR
    db.session.execute(_DELETE.where(expired | PendingImport.id.in_(surplus)))


def owned(teacher: Teacher, import_id: int) -> PendingImport:
    query = select(PendingImport).filter_by(id=import_id, owner_id=teacher.id, hidden=None)
    return found(db.session.scalar(query.where(PendingImport.touched >= now() - KEPT_FOR)))


def source_of(pending: PendingImport) -> Source:
    """With its pictures' names only, which is all that a preview needs."""
    return _preview(pending.id).source.copy()


def look_over(pending: PendingImport) -> tuple[Source, Reading]:
    preview = _preview(pending.id)
    return preview.source, read(preview.source, preview.memory)


def _preview(import_id: int) -> Preview:
    known = previews.recall(import_id)
    if known and known.edition == db.session.scalar(select(PendingImport.edition).filter_by(id=import_id)):
        return known
    stored = select(PendingImport.edition, PendingImport.source).filter_by(id=import_id)
    edition, text = found(db.session.execute(stored).first())
    names = db.session.scalars(select(PendingPicture.name).filter_by(import_id=import_id))
    source = Source.from_json(text, dict.fromkeys(names, b""))
    for mended in db.session.scalars(select(MendedRow).filter_by(import_id=import_id)):
        _put_in(source, mended)
    preview = Preview(edition, source, Memory())
    previews.keep(import_id, preview)
    return preview


def _put_in(source: Source, mended: MendedRow) -> None:
    rows = source.grids[mended.sheet].rows
    rows[mended.place] = Row(rows[mended.place].number, mended.cells, mended.left_out)


def held_already(teacher: Teacher, data: PackData) -> Counter[int]:
    """How many of the cards each of the teacher's packs has, with the same title and date."""
    dates = {card.title: card.date for series in data.series for card in series.cards}
    cards = select(Series.pack_id, StoredCard.title, StoredCard.date).join(StoredCard.series)
    mine = cards.where(Series.pack_id.in_(select(Pack.id).where(library.owns(teacher.id)))).distinct()
    stored = db.session.execute(mine)
    return Counter(pack for pack, title, date in stored if title in dates and date == spell_date(dates[title]))


def grid_of(source: Source, sheet: int) -> Grid:
    if not 0 <= sheet < len(source.grids):
        raise Missing
    return source.grids[sheet]


def assign(pending: PendingImport, sheet: int, column: int, role: str) -> None:
    """The column that had this role gives it up."""
    with _changing(pending) as source:
        grid = grid_of(source, sheet)
        if column >= len(grid.roles):
            raise Missing
        grid.roles = ["" if held == role else held for held in grid.roles]
        grid.roles[column] = role


def mend(pending: PendingImport, sheet: int, index: int, cells: Mapping[int, str], left_out: bool = False) -> None:
    with _changing(pending, is_rewritten=False) as source:
        grid = grid_of(source, sheet)
        if index >= len(grid.rows) or any(column >= len(grid.roles) for column in cells):
            raise Missing
        row = grid.rows[index]
        mended = [tidy(cells.get(column, row.cell(column))) for column in range(len(grid.roles))]
        stored = MendedRow(import_id=pending.id, sheet=sheet, place=index, cells=mended, left_out=left_out)
        _put_in(source, db.session.merge(stored))


def leave_out_sheet(pending: PendingImport, sheet: int, left_out: bool) -> None:
    with _changing(pending) as source:
        grid = grid_of(source, sheet)
        grid.left_out = left_out
        source.notes = [note for note in source.notes if note.sheet != grid.name or not grid.name]


def settle_days(pending: PendingImport, day_first: bool) -> None:
    with _changing(pending) as source:
        source.day_first = day_first


def choose_split(pending: PendingImport, across: bool) -> None:
    with _changing(pending) as source:
        source.across = across


def confirm(
    pending: PendingImport, teacher: Teacher, title: str, into: Pack | None = None, anyway: bool = False
) -> Pack:
    import_id = pending.id
    edition, source, memory = _preview(import_id)
    reading = read(replace(source, title=title or source.title), memory)
    if not any(series.cards for series in reading.pack.series) and reading.problems:
        raise Refusal("No row can be read as a card yet. Choose the columns, or mend the rows.")
    if reading.problems and not anyway:
        raise Unconfirmed(
            "Problems left: %(count)s. Import only the cards that can be read?", count=len(reading.problems)
        )
    files = db.session.execute(select(PendingPicture.name, PendingPicture.data).filter_by(import_id=import_id))
    data = replace(reading.pack, pictures={name: file for name, file in files if name in reading.pack.pictures})
    if into:
        with copying.appending(into.id, data.series, data.pictures):
            _take(import_id, edition)
    else:
        with copying.storing(teacher, data) as into:
            _take(import_id, edition)
    previews.forget(import_id)
    leftovers.clear_some()
    return into


def _take(import_id: int, edition: int) -> None:
    if not db.session.scalar(_DELETE.filter_by(id=import_id, edition=edition).returning(PendingImport.id)):
        raise Refusal("This import has changed in the meantime. Reload the page.")


def discard(pending: PendingImport) -> None:
    with transaction():
        db.session.execute(_DELETE.filter_by(id=pending.id))
    previews.forget(pending.id)
    leftovers.clear_some()


@contextmanager
def _changing(pending: PendingImport, is_rewritten: bool = True) -> Iterator[Source]:
    import_id = pending.id
    this = update(PendingImport).filter_by(id=import_id, hidden=None)
    _preview(import_id)  # If it has to be read, no class should wait for that.
    with transaction():
        found(db.session.scalar(select(PendingImport.id).filter_by(id=import_id, hidden=None).with_for_update()))
        edition, earlier, memory = _preview(import_id)
        source = earlier.copy()
        yield source
        written = {"source": source.to_json()} if is_rewritten else {}
        db.session.execute(this.values(edition=edition + 1, touched=now(), **written))
    previews.keep(import_id, Preview(edition + 1, source, memory))
