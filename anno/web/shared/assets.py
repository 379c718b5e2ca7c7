"""Files that never change under their address: Anno's own, and cards' pictures. And the health check."""

import gzip
import re

from flask import Blueprint, request
from sqlalchemy import select
from werkzeug import Response

from anno.formats.drawings import drawings, is_drawing
from anno.models import db
from anno.services.access import found
from anno.services.accounts import recovery
from anno.services.content import pictures
from anno.web.shared import static_files
from anno.web.shared.errors import describe
from anno.web.shared.static_files import TYPES

bp = Blueprint("assets", __name__)

FOREVER = {"Cache-Control": "public, max-age=31536000, immutable"}
_VERSION = re.compile(r"^[0-9a-f]{8}/")


def asset(name: str) -> str:
    """The version is a folder in the address, so that a file's relative imports and URLs have it too."""
    if name not in static_files.paths():
        raise KeyError(name)
    return f"{request.script_root}/static/{static_files.version()}/{name}"


def module_addresses(name: str) -> list[str]:
    """A page names them all, so that they load side by side and not one import after another."""
    folder = asset(name).removesuffix(name)
    return [folder + module for module in static_files.with_imports(name)]


@bp.get("/static/<path:name>")
def static(name: str) -> Response:
    """Without today's version the file is still sent, but not to be kept."""
    is_current = name.startswith(f"{static_files.version()}/")
    name = _VERSION.sub("", name)
    mimetype = TYPES[found(static_files.paths().get(name)).suffix]
    return _smaller(static_files.plain(name), static_files.gzipped(name), mimetype, FOREVER if is_current else {})


def _smaller(plain: bytes, gzipped: bytes, mimetype: str, headers: dict[str, str]) -> Response:
    headers = headers | {"Vary": "Accept-Encoding"}
    if request.accept_encodings["gzip"] and len(gzipped) < len(plain):
        return Response(gzipped, headers=headers | {"Content-Encoding": "gzip"}, mimetype=mimetype)
    return Response(plain, headers=headers, mimetype=mimetype)


@bp.get("/pictures/<name>")
def picture(name: str) -> Response:
    """Open to anyone who has been shown its name, which cannot be guessed. A drawing is no secret."""
    if is_drawing(name):
        svg = drawings()[name].svg.encode()
        return _smaller(svg, gzip.compress(svg), "image/svg+xml", FOREVER)
    return Response(pictures.read(name), headers=FOREVER, mimetype="image/webp")


@bp.get("/healthz")
def health() -> Response:
    if fault := recovery.fault():
        return Response(f"{describe(fault)}\n", 503, mimetype="text/plain")
    db.session.execute(select(1))
    return Response("ok\n", mimetype="text/plain")
