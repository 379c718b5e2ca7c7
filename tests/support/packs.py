"""Short ways to make a teacher's pack and to read it back."""

import io

from PIL import Image

from anno.formats.cards import CardData, PackData, SeriesData
from anno.models import db
from anno.services.content import browsing, copying
from tests.support.cards import cards


def series_of(row, title):
    return SeriesData(title, tuple(CardData(card.front.title, card.back.date) for card in cards(row, title)))


def pack_with(teacher, title="Mine", **rows):
    """Each keyword is a series and its row of dates. Its cards are called "Kings aa", "Kings ab" and so on."""
    return copying.store(teacher, PackData(title, tuple(series_of(row, name) for name, row in rows.items())))


def data_of(teacher, key):
    db.session.expire_all()  # As a new request would find it.
    return copying.data_of(browsing.find(teacher, str(key)), with_pictures=True)


def years(teacher, pack):
    """As a lesson would get them, which is from the shelf's cache."""
    db.session.expire_all()
    shelved = browsing.contents(browsing.find(teacher, str(pack.id)))
    return {series.title: [card.back.date.first for card in series.cards] for series in shelved.series}


def picture(colour="red", size=(40, 30), mode="RGB"):
    Image.new(mode, size, colour).save(output := io.BytesIO(), "PNG")
    return output.getvalue()
