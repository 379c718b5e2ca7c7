"""Anno's own styles, scripts and fonts, as they are sent. There is no build step: this does its work, once a file."""

import gzip
import hashlib
import posixpath
import re
from functools import cache
from pathlib import Path

from rcssmin import cssmin
from rjsmin import jsmin

from anno.paths import bundled

# Not from `mimetypes`, which on Windows asks the registry and may call a script plain text.
TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".woff2": "font/woff2"}

_STYLE_IMPORT = re.compile(r'^@import "([^"]+)";', re.MULTILINE)
_RELATIVE_URL = re.compile(r'(?<=url\(")\.[^"]+')
_MODULE_IMPORT = re.compile(r'^import (?:[^";]+ from )?"([^"]+)";', re.MULTILINE)


@cache
def paths() -> dict[str, Path]:
    """By their names under static/."""
    folder = bundled("static")
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.suffix in TYPES}


@cache
def version() -> str:
    """One for all the files, since they name each other by relative addresses."""
    digest = hashlib.sha256()
    for name, path in sorted(paths().items()):
        digest.update(name.encode() + path.read_bytes())
    return digest.hexdigest()[:8]


@cache
def plain(name: str) -> bytes:
    if name.endswith(".css"):
        return str(cssmin(_joined(name, posixpath.dirname(name)))).encode()
    if name.startswith("js/"):
        return str(jsmin(_text(name))).encode()
    return paths()[name].read_bytes()


@cache
def gzipped(name: str) -> bytes:
    return gzip.compress(plain(name))


@cache
def with_imports(module: str) -> tuple[str, ...]:
    """The module first, and then all that it imports, however indirectly."""
    names = [module]
    for name in names:
        imported = (_resolve(address, name) for address in _MODULE_IMPORT.findall(_text(name)))
        names.extend(one for one in imported if one not in names)
    return tuple(names)


def _joined(name: str, served_from: str) -> str:
    """A style sheet with each of its imports put in place."""

    def readdress(url: re.Match[str]) -> str:
        return posixpath.relpath(f"/{_resolve(url[0], name)}", f"/{served_from}")

    def include(statement: re.Match[str]) -> str:
        return _joined(_resolve(statement[1], name), served_from)

    return _STYLE_IMPORT.sub(include, _RELATIVE_URL.sub(readdress, _text(name)))


def _resolve(address: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), address))


def _text(name: str) -> str:
    return paths()[name].read_text(encoding="utf-8")
