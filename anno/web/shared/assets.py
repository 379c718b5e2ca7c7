"""Files that never change under their address: Anno's own, and cards' pictures. And the health check."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

from flask import Blueprint, request, url_for
from sqlalchemy import select
from werkzeug import Response

from anno.models import db
from anno.paths import bundled
from anno.services.access import found
from anno.services.accounts import recovery
from anno.services.content import pictures
from anno.web.shared.errors import describe

bp = Blueprint("assets", __name__)

FOREVER = {"Cache-Control": "public, max-age=31536000, immutable"}
# Not from `mimetypes`, which on Windows asks the registry and may call a script plain text.
TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".woff2": "font/woff2"}


@cache
def _files() -> dict[str, Path]:
    folder = bundled("static")
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.suffix in TYPES}


@cache
def _read(path: Path) -> tuple[bytes, bytes, str]:
    plain = path.read_bytes()
    return plain, gzip.compress(plain), hashlib.sha256(plain).hexdigest()[:8]


def asset(name: str) -> str:
    return url_for("assets.static", name=name, v=_read(_files()[name])[2])


@bp.get("/static/<path:name>")
def static(name: str) -> Response:
    path = found(_files().get(name))
    plain, packed, _ = _read(path)
    headers = FOREVER | {"Vary": "Accept-Encoding"}
    if request.accept_encodings["gzip"] and len(packed) < len(plain):
        return Response(packed, headers=headers | {"Content-Encoding": "gzip"}, mimetype=TYPES[path.suffix])
    return Response(plain, headers=headers, mimetype=TYPES[path.suffix])


@bp.get("/pictures/<name>")
def picture(name: str) -> Response:
    """Open to anyone who has been shown its name, which cannot be guessed."""
    return Response(pictures.read(name), headers=FOREVER, mimetype="image/webp")


@bp.get("/healthz")
def health() -> Response:
    if fault := recovery.fault():
        return Response(f"{describe(fault)}\n", 503, mimetype="text/plain")
    db.session.execute(select(1))
    return Response("ok\n", mimetype="text/plain")
