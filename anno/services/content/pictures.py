"""Cards' pictures, named by their content."""

import hashlib
import re

from sqlalchemy import Text, cast, delete, select

from anno.models import Assignment, Picture, Round, StoredCard, db
from anno.services import jobs
from anno.services.access import found
from anno.services.transactions import transaction

_AT_ONCE = 20


def keep(data: bytes) -> str:
    """Only for a picture that has been cleaned."""
    name = f"{hashlib.sha256(data).hexdigest()[:32]}.webp"
    with transaction():
        db.session.merge(Picture(name=name, data=data))
    return name


def read(name: str) -> bytes:
    return found(db.session.get(Picture, name)).data


def delete_unused() -> None:
    """Rounds, plans and homework hold copies of their cards, whose pictures stay."""
    on_no_card = Picture.name.not_in(select(StoredCard.picture))
    unused = set(db.session.scalars(select(Picture.name).where(on_no_card)))
    if not unused:
        return
    for column in (Round.dealt, Round.source, Assignment.plan):
        stored = cast(column, Text)
        for text in db.session.scalars(select(stored).where(stored.contains(".webp"))):
            unused -= set(re.findall(r"[0-9a-f]{32}\.webp", text))
    jobs.run(_delete(sorted(unused)))


def _delete(names: list[str]) -> jobs.Steps:
    """Unless a card has taken one in the meantime."""
    for start in range(0, len(names), _AT_ONCE):
        some = names[start : start + _AT_ONCE]
        taken = select(StoredCard.picture).where(StoredCard.picture.in_(some))
        db.session.execute(delete(Picture).where(Picture.name.in_(some), Picture.name.not_in(taken)))
        yield
