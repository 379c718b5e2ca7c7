"""One blueprint a subject: parse the request, call a service, render."""

from importlib import import_module
from pkgutil import walk_packages

from flask import Flask
from flask_wtf import CSRFProtect
from htmx_flask import Htmx

from anno.web.shared import (
    errors,
    forms,
    giving_way,
    guards,
    languages,
    owed_results,
    play_routes,
    sessions,
    sizes,
    templating,
)


def install(app: Flask) -> None:
    app.jinja_environment = templating.Templates
    Htmx(app)
    # Sizes are checked before anything reads a form.
    for part in (sessions, languages, sizes, guards, forms, errors, templating, giving_way):
        part.install(app)
    CSRFProtect(app)
    owed_results.install(app)
    for module in walk_packages(__path__, f"{__name__}."):
        if blueprint := getattr(import_module(module.name), "bp", None):
            app.register_blueprint(blueprint)
    play_routes.install(app)
