"""The order of a pack's series, and of a series' cards. Positions only have to rise: they may have gaps."""

from sqlalchemy import ColumnElement, func, select, update

from anno.models import Series, StoredCard, db

Placed = Series | StoredCard


def next_position(table: type[Placed], among: ColumnElement[bool]) -> int:
    return (db.session.scalar(select(func.max(table.position)).where(among)) or 0) + 1


def index_of(one: Placed) -> int:
    table = type(one)
    return db.session.scalar(select(func.count()).where(_beside(one), table.position < one.position)) or 0


def room_after(one: Placed) -> int:
    table = type(one)
    db.session.execute(
        update(table).where(_beside(one), table.position > one.position).values(position=table.position + 1)
    )
    return one.position + 1


def shift(one: Placed, by: int) -> None:
    """Changes places with the next, or with the one before if `by` is negative."""
    table = type(one)
    db.session.refresh(one)
    distance = (table.position - one.position) * by
    query = select(table.id, table.position).where(_beside(one), distance > 0).order_by(distance).limit(1)
    if other := db.session.execute(query).first():
        db.session.execute(update(table).where(table.id == other.id).values(position=one.position))
        one.position = other.position


def _beside(one: Placed) -> ColumnElement[bool]:
    return Series.pack_id == one.pack_id if isinstance(one, Series) else StoredCard.series_id == one.series_id
