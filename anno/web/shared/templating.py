"""What every template may use."""

import datetime
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from functools import lru_cache
from math import ceil, sqrt
from string import ascii_uppercase
from typing import Any

import segno
from babel.numbers import format_decimal, format_percent
from flask import Flask, current_app
from flask.templating import Environment
from flask_babel import gettext
from jinja2 import StrictUndefined
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from markupsafe import Markup

from anno.formats.drawings import drawings, is_drawing
from anno.models import Round
from anno.rules import parse_date
from anno.rules.dating.dates import Date
from anno.rules.dating.spelling import spell_date, spell_year
from anno.rules.game import CLASS
from anno.rules.lines import spell_row
from anno.rules.marks import total, years_off
from anno.rules.messages import Message
from anno.rules.modes import MODES
from anno.rules.practice import is_missed
from anno.rules.showing.views import Offer
from anno.rules.table import Card, Seen
from anno.services.accounts import room_checks
from anno.services.names import COLOURS, emblem, name_key
from anno.web.shared.assets import asset, module_addresses
from anno.web.shared.categories import Category, category
from anno.web.shared.languages import LANGUAGES, decimal_point, language, locale_of, say
from anno.web.shared.remembering import for_each, shared
from anno.web.shared.rows import OwnRows, across, beside, fold
from anno.web.shared.rulers import ruler

# A browser draws no space at the end of these.
_SPACE_BEFORE_END = re.compile(r" (?=</(?:button|div|h\d|li|ol|option|p|summary|td|th|tr|ul)>)")


def macros(template: str) -> Any:
    return _macros(current_app.jinja_env, template)


@lru_cache(maxsize=64)
def _macros(templates: Environment, template: str) -> Any:
    return templates.get_template(template).module


def grouped(number: float) -> str:
    is_plain = type(number) is int and 0 <= number < 1000  # In any language.
    return str(number) if is_plain else _grouped(number, language())


@lru_cache(maxsize=1024, typed=True)
def _grouped(number: float, code: str) -> str:
    return format_decimal(number, locale=locale_of(code))


def _percent(share: float) -> str:
    return _whole_percent(round(100 * share), language())


@lru_cache(maxsize=1024)
def _whole_percent(percent: int, code: str) -> str:
    return format_percent(percent / 100, locale=locale_of(code))


def local(text: str, translations: Mapping[str, str] | None) -> str:
    return (translations or {}).get(language()) or text


def _titled(round: Round) -> str:
    return str(gettext("Exit ticket")) if round.is_exit_ticket else local(round.title, round.source.titles)


def _unbroken(text: str) -> str:
    """Where a language puts a space inside quotation marks or before a colon, no line may end at it."""
    return re.sub(r" (?=[:;!?»])|(?<=«) ", "\N{NO-BREAK SPACE}", text)


def spelled(date: Date | int | str) -> str:
    date = parse_date(date) if isinstance(date, str) else date
    return spell_date(date, language()) if isinstance(date, Date) else spell_year(date, language())


def _day_and_year(date: Date) -> tuple[str, str]:
    """As it is spelled, in two parts, so that a card can show the year large. A span stays in one."""
    whole = spelled(date)
    year = spelled(date.first)
    is_one_day = date.first == date.last and date.start[0] and whole.endswith(" " + year)
    return (whole.removesuffix(" " + year), year) if is_one_day else ("", whole)


def signed(points: float) -> str:
    return f"{points:+g}".replace("-", "−") if points else "0"


def counted(values: Iterable[int]) -> list[tuple[int, int]]:
    """Each value and how often it comes, the highest first: a hall's results, which are too many to list."""
    return sorted(Counter(values).items(), reverse=True)


def _podium_width(teams: int) -> int:
    """In steps of one team's width. A tie spreads sideways as well as upwards, so that every name fits."""
    return 1 if teams < 4 else ceil(sqrt(teams / 2))


def fronts_of(cards: Iterable[Card]) -> list[tuple[str, Category]]:
    """In alphabetical order, which tells nothing of their dates."""
    fronts = ((local(one.front.title, one.front.titles), category(one.front.category)) for one in cards)
    return sorted(fronts, key=lambda front: name_key(front[0]))


def scores_cells(values: Iterable[float | None]) -> Markup:
    """A course's table may have 30,000 cells, which a template's loop would be slow over."""
    return Markup("".join(map(_cell, values)).replace(".", decimal_point()))


@lru_cache(maxsize=4096)
def _cell(value: float | None) -> str:
    return "<td>–</td>" if value is None else f"<td>{value:g}</td>"


def card(seen: Seen, letter: str | None = None) -> Markup:
    """Drawn once for a whole hall. What is seen is the key, so a front can never bring a back with it."""
    return _card(seen, seen.letter if letter is None else letter)


@shared
def _card(seen: Seen, letter: str) -> Markup:
    return Markup(macros("shared/cards.html").face(seen.front, seen.back, letter))


@lru_cache(maxsize=256)
def qr(link: str) -> Markup:
    return Markup(segno.make(link, micro=False).svg_inline(omitsize=True, border=2, svgclass=None, lineclass=None))


class Unindented(Extension):
    """A template's layout would be sent to every phone at every move. One space keeps words apart."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"\n +", "\n ", source)

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        """Line ends go only now, since Jinja needs them to trim blocks and to number lines."""
        for token in stream:
            if token.type == "data":
                one_line = re.sub(r" *\n[\n ]*", " ", token.value)
                yield token._replace(value=_SPACE_BEFORE_END.sub("", one_line))
            else:
                yield token


class Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own ChainMap is copied and compared key by key for every page and import."""
        return super().make_globals(d) if d else self.globals


def install(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.add_extension(Unindented)
    jinja.undefined = StrictUndefined
    jinja.filters.update(say=say, local=local, spelled=spelled, signed=signed, grouped=grouped, counted=counted)
    jinja.filters.update(as_typed=spell_row, total=total, percent=_percent, years_off=years_off, unbroken=_unbroken)
    jinja.filters.update(titled=_titled)
    jinja.tests["drawing"] = is_drawing
    jinja.globals.update(drawings=drawings, day_and_year=_day_and_year, today=datetime.date.today)
    jinja.tests.update(missed=is_missed)
    jinja.globals.update(asset=asset, card=card, category=category, emblem=emblem, fold=fold, language=language)
    jinja.globals.update(macros=macros, qr=qr, ruler=ruler, COLOURS=COLOURS, LANGUAGES=LANGUAGES, MODES=MODES)
    jinja.globals.update(
        across=across,
        beside=beside,
        module_addresses=module_addresses,
        podium_width=_podium_width,
        shared=shared,
        for_each=for_each,
        OwnRows=OwnRows,
        scores_cells=scores_cells,
        fronts_of=fronts_of,
        room_causes=room_checks.causes,
        PROGRAM=sys.executable,
        CLASS=CLASS,
        LETTERS=ascii_uppercase,
        NEXT=Offer("next", Message("Next")),
    )
