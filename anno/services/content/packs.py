"""Making, sharing and deleting a teacher's packs."""

import re
from collections.abc import Mapping, Sequence

from sqlalchemy import delete, select, update

from anno.formats.cards import MAX_DESCRIPTION, MAX_TITLE
from anno.formats.unpacking.sheets import tidy
from anno.models import Pack, PackShare, Series, Teacher, db
from anno.models.base import DELETED
from anno.rules.messages import Refusal
from anno.rules.scoring import Scale
from anno.services.access import found
from anno.services.accounts import teachers
from anno.services.content import leftovers, library
from anno.services.transactions import transaction


def of(teacher: Teacher) -> Sequence[Pack]:
    return db.session.scalars(select(Pack).where(library.owns(teacher.id)).order_by(Pack.id.desc())).all()


def owned(teacher: Teacher, pack_id: int) -> Pack:
    """A colleague may play and copy a shared pack, but for changing it, it does not exist."""
    return found(db.session.scalar(select(Pack).where(Pack.id == pack_id, library.owns(teacher.id))))


def touch(*pack_ids: int) -> None:
    """Every change starts here: it makes a new edition, and keeps other changes waiting until the commit."""
    for pack_id in sorted(set(pack_ids)):
        raised = update(Pack).filter_by(id=pack_id, hidden=None).values(edition=Pack.edition + 1)
        found(db.session.scalar(raised.returning(Pack.id)))


def paragraph(text: str, longest: int = MAX_DESCRIPTION) -> str:
    """Tidied as the importer would, so that export then import changes nothing."""
    text = tidy(text)
    if len(text) > longest:
        raise Refusal("That is too long: the limit is %(limit)s characters.", limit=longest)
    return text


def line(text: str) -> str:
    return paragraph(re.sub(r"[ \t\r\n]+", " ", tidy(text)), MAX_TITLE)


def heading(text: str) -> str:
    title = line(text)
    if not title:
        raise Refusal("The title is missing.")
    return title


def translated(known: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    """A blank removes a translation. One that the form has no field for stays."""
    return {code: text for code, text in {**known, **given}.items() if text}


def still_true(old: str, new: str, known: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    """Once a text says something else, only those of its given translations hold that were changed with it."""
    if old.split() == new.split():
        return dict(given)
    return {code: text for code, text in given.items() if text.split() != known.get(code, "").split()}


@transaction()
def create(teacher: Teacher, title: str, language: str = "en") -> Pack:
    pack = Pack(owner_id=teacher.id, title=heading(title), language=language)
    db.session.add(pack)
    db.session.flush()
    return pack


def extendable(pack: Pack) -> dict[str, str]:
    """The titles, by key, of the packs that this one could extend. An extension cannot be extended in turn."""
    others = select(Pack.id, Pack.title).where(library.may_use(pack.owner_id), Pack.extends == "", Pack.id != pack.id)
    titles = {one.key: one.title for one in library.shipped() if not one.extends}
    return titles | {str(key): title for key, title in db.session.execute(others.order_by(Pack.title))}


@transaction()
def change(
    pack: Pack,
    title: str,
    language: str = "en",
    licence: str = "",
    credits: str = "",
    extends: str = "",
    titles: Mapping[str, str] | None = None,
    keep_translations: bool = False,
    scale: Scale | None = None,
    points: bool | None = None,
) -> None:
    """A scale or points that are not given stay as they are."""
    touch(pack.id)
    if extends not in ("", pack.extends, *extendable(pack)):
        raise Refusal("That pack cannot be extended.")
    retitle(pack, title, titles or {}, keep_translations)
    pack.language = language
    pack.extends = extends
    pack.licence = line(licence)
    pack.credits = paragraph(credits)
    pack.scale = scale or pack.scale
    pack.points = pack.points if points is None else points


def retitle(thing: Pack | Series, title: str, titles: Mapping[str, str], keep_translations: bool) -> None:
    title = heading(title)
    translations = translated(thing.translations, titles)
    if not keep_translations:
        translations = still_true(thing.title, title, thing.translations, translations)
    thing.title = title
    thing.translations = translations


def shared_with(pack: Pack) -> Sequence[Teacher]:
    query = select(Teacher).join(PackShare).where(PackShare.pack_id == pack.id)
    return db.session.scalars(query.order_by(Teacher.name_key)).all()


@transaction()
def share(pack: Pack, teacher: Teacher, name: str) -> None:
    touch(pack.id)
    colleague = teachers.colleague(name, teacher)
    db.session.merge(PackShare(pack_id=pack.id, teacher_id=colleague.id))


@transaction()
def unshare(pack_id: int, colleague_id: int) -> None:
    db.session.execute(delete(PackShare).filter_by(pack_id=pack_id, teacher_id=colleague_id))


def remove(pack: Pack) -> None:
    """Pictures stay if rounds that were dealt from it still show them."""
    with transaction():
        db.session.execute(update(Pack).filter_by(id=pack.id).values(hidden=DELETED))
    leftovers.clear_some()
