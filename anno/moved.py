"""Where each released name now lives. A program that imports it from its old place gets the very same thing.

Nothing in Anno uses an old name. No new package may take the name of a module that is listed here.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType

MODULES = {
    "anno.formats.anki": "anno.formats.laying_out.anki",
    "anno.formats.archives": "anno.formats.unpacking.archives",
    "anno.formats.columns": "anno.formats.laying_out.columns",
    "anno.formats.decoding": "anno.formats.unpacking.decoding",
    "anno.formats.delimited": "anno.formats.unpacking.delimited",
    "anno.formats.exports": "anno.formats.writing.exports",
    "anno.formats.extents": "anno.formats.unpacking.extents",
    "anno.formats.folders": "anno.formats.laying_out.folders",
    "anno.formats.grids": "anno.formats.laying_out.grids",
    "anno.formats.lines": "anno.formats.laying_out.lines",
    "anno.formats.loading": "anno.formats.laying_out.loading",
    "anno.formats.markup": "anno.formats.unpacking.markup",
    "anno.formats.packs": "anno.formats.interpreting.packs",
    "anno.formats.reading": "anno.formats.interpreting.reading",
    "anno.formats.roster": "anno.formats.interpreting.roster",
    "anno.formats.rows": "anno.formats.interpreting.rows",
    "anno.formats.sheets": "anno.formats.unpacking.sheets",
    "anno.formats.source": "anno.formats.laying_out.source",
    "anno.formats.spreadsheets": "anno.formats.writing.spreadsheets",
    "anno.formats.tables": "anno.formats.unpacking.tables",
    "anno.formats.timelinejs": "anno.formats.laying_out.timelinejs",
    "anno.formats.workbook_process": "anno.formats.unpacking.workbook_process",
    "anno.rules.date_words": "anno.rules.dating.date_words",
    "anno.rules.dates": "anno.rules.dating.dates",
    "anno.rules.hints": "anno.rules.showing.hints",
    "anno.rules.parsing": "anno.rules.dating.parsing",
    "anno.rules.spelling": "anno.rules.dating.spelling",
    "anno.rules.views": "anno.rules.showing.views",
    "anno.services.attempts": "anno.services.accounts.throttling",
    "anno.services.backups": "anno.services.accounts.backups",
    "anno.services.boxes": "anno.services.content.browsing",
    "anno.services.cards": "anno.services.content.cards",
    "anno.services.copying": "anno.services.content.copying",
    "anno.services.courses": "anno.services.teaching.courses",
    "anno.services.dealing": "anno.services.teaching.dealing",
    "anno.services.decks": "anno.services.teaching.decks",
    "anno.services.demo": "anno.services.teaching.demo",
    "anno.services.drafts": "anno.services.game.drafts",
    "anno.services.exports": "anno.services.reports.exports",
    "anno.services.homework": "anno.services.teaching.homework",
    "anno.services.imports": "anno.services.content.imports",
    "anno.services.insights": "anno.services.reports.insights",
    "anno.services.joining": "anno.services.people.joining",
    "anno.services.lessons": "anno.services.game.lessons",
    "anno.services.library": "anno.services.content.library",
    "anno.services.mastering": "anno.services.game.game_master",
    "anno.services.ordering": "anno.services.content.ordering",
    "anno.services.packs": "anno.services.content.packs",
    "anno.services.pictures": "anno.services.content.pictures",
    "anno.services.plans": "anno.services.game.plans",
    "anno.services.play": "anno.services.game.play",
    "anno.services.portfolios": "anno.services.reports.pupil_history",
    "anno.services.register": "anno.services.people.register",
    "anno.services.rematch": "anno.services.teaching.rematch",
    "anno.services.results": "anno.services.game.results",
    "anno.services.reviews": "anno.services.reports.reviews",
    "anno.services.roster": "anno.services.people.roster",
    "anno.services.rounds": "anno.services.game.rounds",
    "anno.services.scenes": "anno.services.screens.snapshots",
    "anno.services.scores": "anno.services.reports.scores",
    "anno.services.series": "anno.services.content.series",
    "anno.services.simulation": "anno.services.game.simulation",
    "anno.services.standings": "anno.services.reports.standings",
    "anno.services.stored": "anno.services.game.serializing",
    "anno.services.teachers": "anno.services.accounts.teachers",
    "anno.services.teams": "anno.services.people.teams",
    "anno.services.tickets": "anno.services.screens.tickets",
    "anno.services.timers": "anno.services.game.timers",
    "anno.web.accounts": "anno.web.account.accounts",
    "anno.web.alone": "anno.web.classroom.alone",
    "anno.web.answers": "anno.web.classroom.answers",
    "anno.web.assets": "anno.web.shared.assets",
    "anno.web.card_forms": "anno.web.content.card_forms",
    "anno.web.cards": "anno.web.content.cards",
    "anno.web.categories": "anno.web.shared.categories",
    "anno.web.courses": "anno.web.teaching.courses",
    "anno.web.dealing": "anno.web.teaching.dealing",
    "anno.web.downloads": "anno.web.shared.downloads",
    "anno.web.errors": "anno.web.shared.errors",
    "anno.web.forms": "anno.web.shared.forms",
    "anno.web.guards": "anno.web.shared.guards",
    "anno.web.hints": "anno.web.classroom.hints",
    "anno.web.home": "anno.web.account.home",
    "anno.web.homework": "anno.web.teaching.homework",
    "anno.web.imports": "anno.web.content.imports",
    "anno.web.joining": "anno.web.classroom.joining",
    "anno.web.languages": "anno.web.shared.languages",
    "anno.web.links": "anno.web.shared.links",
    "anno.web.master": "anno.web.classroom.master",
    "anno.web.packs": "anno.web.content.packs",
    "anno.web.paging": "anno.web.shared.paging",
    "anno.web.phones": "anno.web.classroom.phones",
    "anno.web.plans": "anno.web.teaching.plans",
    "anno.web.plots": "anno.web.reports.plots",
    "anno.web.printing": "anno.web.content.printing",
    "anno.web.pupils": "anno.web.reports.pupils",
    "anno.web.reviews": "anno.web.reports.reviews",
    "anno.web.roster": "anno.web.teaching.roster",
    "anno.web.rulers": "anno.web.shared.rulers",
    "anno.web.scores": "anno.web.reports.scores",
    "anno.web.screens": "anno.web.classroom.screens",
    "anno.web.seating": "anno.web.classroom.seating",
    "anno.web.series": "anno.web.content.series",
    "anno.web.standings": "anno.web.reports.standings",
    "anno.web.templating": "anno.web.shared.templating",
}

# Names that have left their module, or have been renamed: by the module's released name.
NAMES = {
    "anno.commands.serve": {"listen": "anno.commands.listening:listen"},
    "anno.rules.date_words": {"ROMAN": "anno.rules.languages:ROMAN"},
    "anno.rules.modes.doubt": {
        "HANDS": "anno.rules.modes.doubt:DECK.hands",
        "MOST_TEAMS": "anno.rules.modes.doubt:DECK.most_teams",
        "SPARE_CARDS": "anno.rules.modes.doubt:DECK.spare_cards",
        "cards_needed": "anno.rules.modes.doubt:DECK.cards_needed",
        "check_deck": "anno.rules.modes.doubt:DECK.check",
        "largest_hand": "anno.rules.modes.doubt:DECK.largest_hand",
    },
    "anno.services.decks": {"HANDS": "anno.rules.modes.doubt:DECK.hands"},
    "anno.services.series": {"free_codes": "anno.services.content.copying:free_codes"},
    "anno.services.joining": {
        "identify": "anno.services.people.identity:identify",
        "prove": "anno.services.people.identity:prove",
        "recognised": "anno.services.people.identity:recognised",
        "trust": "anno.services.people.identity:trust",
        "trusted": "anno.services.people.identity:trusted",
        "unproven": "anno.services.people.identity:unproven",
    },
    "anno.services.plans": {"Source": "anno.models.planning:Source"},
    "anno.services.play": {"Unconfirmed": "anno.services.transactions:Unconfirmed"},
    "anno.services.results": {"record_members": "anno.services.game.members:record"},
    "anno.services.tickets": {"digest": "anno.services.names:digest"},
    "anno.web.roster": {
        "ListForm": "anno.web.teaching.class_lists:ListForm",
        "enrol": "anno.web.teaching.class_lists:enrol",
    },
    "anno.web.screens": {
        "Stage": "anno.web.classroom.stages:Stage",
        "hole": "anno.web.classroom.stencils:hole",
        "stencil": "anno.web.classroom.stencils:stencil",
    },
    "anno.web.templating": {
        "LONG_ROW": "anno.web.shared.rows:LONG_ROW",
        "NEIGHBOURS": "anno.web.shared.rows:NEIGHBOURS",
    },
    "anno.web.languages": {
        "THEMES": "anno.web.account.preferences:THEMES",
        "preferences": "anno.web.account.preferences:preferences",
    },
}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in MODULES:
            return ModuleSpec(name, _Alias())
        spec = PathFinder.find_spec(name, path) if name in NAMES else None
        if spec and spec.origin:
            spec.loader = _InPlace(name, spec.origin)
        return spec


class _Alias(Loader):
    def exec_module(self, module: ModuleType) -> None:
        moved = import_module(MODULES[module.__name__])
        _forward_names(moved, module.__name__)
        sys.modules[module.__name__] = moved


class _InPlace(SourceFileLoader):
    """For a module that has stayed where it was, and has lost some names."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _forward_names(module, module.__name__)


def _forward_names(module: ModuleType, released_as: str) -> None:
    def look_up(name: str) -> object:
        if name not in NAMES.get(released_as, ()):
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return resolve_name(NAMES[released_as][name])

    vars(module)["__getattr__"] = look_up
