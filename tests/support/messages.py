"""Every sentence that a person can see. `python -m tests.support.messages` brings the catalogues up to date."""

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

import anno.cli  # noqa: F401 (it imports every kind of Refusal)
from anno.paths import CHECKOUT, PACKAGE
from anno.rules.messages import Refusal
from anno.web.shared.languages import LANGUAGES

TRANSLATED = [code for code in LANGUAGES if code != "en"]


def kinds(refusal=Refusal):
    return [refusal.__name__, *(name for kind in refusal.__subclasses__() for name in kinds(kind))]


def in_source():
    keywords = dict.fromkeys(["_", "gettext", "lazy_gettext", "Message", *kinds()]) | {"ngettext": (1, 2)}
    catalogue = Catalog()
    for folder, method in (
        (PACKAGE, ("**.py", "python")),
        (CHECKOUT / "templates", ("**.html", "jinja2.ext:babel_extract")),
    ):
        for _file, _line, message, *_ in extract_from_dir(folder, [method], {"**.html": {"silent": "false"}}, keywords):
            catalogue.add(tuple(message[:2]) if isinstance(message, tuple) and message[1] else message)
    return catalogue


def path_of(language):
    return PACKAGE / "translations" / f"{language}.po"


def stored(language):
    with path_of(language).open("rb") as file:
        return read_po(file, language)


def save(catalogue):
    with path_of(catalogue.locale.language).open("wb") as file:
        write_po(file, catalogue, width=0, no_location=True, sort_output=True, ignore_obsolete=True)


if __name__ == "__main__":
    for language in TRANSLATED:
        catalogue = stored(language)
        catalogue.update(in_source(), no_fuzzy_matching=True, update_creation_date=False)
        save(catalogue)
        print(f"{path_of(language)}: {sum(not any(one.string or ()) for one in catalogue if one.id)} to translate")
