"""Knight Lab's TimelineJS, as a sheet or as JSON."""

import json
from collections.abc import Sequence

from anno.formats.laying_out.columns import heading_words
from anno.formats.laying_out.source import Grid
from anno.formats.limits import check_cells, check_rows
from anno.formats.unpacking.markup import plain_text
from anno.formats.unpacking.sheets import Row, tidy
from anno.rules.messages import Message, Refusal

# Each column that a card can use: its role, and its place in a slide of the JSON.
_COLUMNS = {
    "Year": ("date", "start_date", "year"),
    "Month": ("month", "start_date", "month"),
    "Day": ("day", "start_date", "day"),
    "End Year": ("end", "end_date", "year"),
    "End Month": ("end_month", "end_date", "month"),
    "End Day": ("end_day", "end_date", "day"),
    "Headline": ("title", "text", "headline"),
    "Text": ("description", "text", "text"),
    "Group": ("category", "group"),
    "Media": ("picture", "media", "url"),
}


def has_headings(cells: Sequence[str]) -> bool:
    words = set(map(heading_words, cells))
    return {"year", "headline"} <= words and bool({"type", "media"} & words)


def grid_from_rows(headings: Sequence[str], rows: Sequence[Row], name: str = "") -> Grid:
    places = {heading_words(heading): column for column, heading in enumerate(headings)}
    grid = Grid(name, [], list(_COLUMNS), [role for role, *_ in _COLUMNS.values()])
    for row in rows:
        cells = {heading: row.cell(places.get(heading.lower())) for heading in _COLUMNS}
        cells |= {heading: plain_text(cells[heading]) for heading in ("Headline", "Text", "Group")}
        kind = row.cell(places.get("type")).lower()
        note = None
        if kind == "title":
            grid.title = cells["Headline"]
            note = Message("The title slide is not a card, and is left out.")
        elif kind == "era":
            note = Message("An era is not a card, and is left out.")
        grid.rows.append(Row(row.number, list(cells.values()), left_out=note is not None, note=note))
    return grid


def grid_from_json(text: str) -> Grid:
    """Slides are numbered like rows: the events from 1, then the eras and the title."""
    check_rows(text.count('"start_date"'))
    check_cells(sum(map(text.count, ",[{")))
    try:
        timeline = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise Refusal("The JSON is damaged at line %(line)s.", line=error.lineno) from error
    except (RecursionError, ValueError):
        timeline = None
    if not isinstance(timeline, dict) or not isinstance(timeline.get("events"), list):
        raise Refusal("This JSON is not a TimelineJS timeline: it has no list of events.")
    slides = [("", event) for event in timeline["events"]]
    if isinstance(timeline.get("eras"), list):
        slides += [("era", era) for era in timeline["eras"]]
    if timeline.get("title"):
        slides.append(("title", timeline["title"]))
    check_rows(len(slides))
    rows = [Row(number, [*_cells_of(slide), kind]) for number, (kind, slide) in enumerate(slides, 1)]
    return grid_from_rows([*_COLUMNS, "Type"], rows)


def _cells_of(slide: object) -> list[str]:
    return [_find(slide, path) for _role, *path in _COLUMNS.values()]


def _find(value: object, path: list[str]) -> str:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return tidy(str(value)) if isinstance(value, str | int | float) else ""
