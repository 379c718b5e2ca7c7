"""The language and the theme that anyone may choose for their browser."""

from flask import Blueprint
from werkzeug import Response

from anno.web.shared import browsers
from anno.web.shared.forms import Form, text
from anno.web.shared.guards import back, is_from_live_screen, reload_page
from anno.web.shared.languages import LANGUAGES

bp = Blueprint("languages", __name__)

THEMES = ("light", "dark", "auto")


class _PreferencesForm(Form):
    language = text()
    theme = text()


@bp.post("/preferences")
def preferences() -> Response:
    form = _PreferencesForm.checked()
    chosen = {}
    if form.language.data in list(LANGUAGES):
        chosen["language"] = form.language.data
    if form.theme.data in THEMES:
        chosen["theme"] = form.theme.data
    browsers.remember(**chosen)
    return reload_page() if is_from_live_screen() else back()
