"""The little of ASGI that Anno uses, and how a request in it is put to a WSGI application (PEP 3333)."""

import sys
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import IO, Any, TypedDict
from wsgiref.types import WSGIEnvironment

_Header = tuple[bytes, bytes]
Message = dict[str, Any]  # Its "type" says which other keys it has.
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

_UNPREFIXED = ("CONTENT_LENGTH", "CONTENT_TYPE")


class Scope(TypedDict):
    """A request's head. The server's own start and end come as a scope too, of which only the type is read."""

    type: str
    http_version: str
    method: str
    scheme: str
    root_path: str
    path: str  # With the root path before it.
    query_string: bytes
    headers: list[_Header]
    client: tuple[str, int] | None
    server: tuple[str, int] | None
    extensions: dict[str, dict[str, Any]]


def reply_head(status: int, headers: list[_Header]) -> Message:
    return {"type": "http.response.start", "status": status, "headers": headers}


def reply_part(body: bytes, *, more: bool) -> Message:
    return {"type": "http.response.body", "body": body, "more_body": more}


def environ_of(scope: Scope, body: IO[bytes]) -> WSGIEnvironment:
    host, port = scope["server"] or ("localhost", 80)
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": _as_latin_1(scope["root_path"]),
        "PATH_INFO": _as_latin_1(scope["path"].removeprefix(scope["root_path"])),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": body,
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
        "asgi.scope": scope,
    }
    if scope["client"]:
        environ["REMOTE_ADDR"] = scope["client"][0]
    for name, value in scope["headers"]:
        if key := _key_of(name):
            _add_header(environ, key, value.decode("latin-1"))
    return environ


def _as_latin_1(text: str) -> str:
    """ASGI gives a path decoded. WSGI wants its bytes, each as one character."""
    return text.encode().decode("latin-1")


@lru_cache(maxsize=64)
def _key_of(name: bytes) -> str | None:
    """None for a name with an underscore, which would pass for its namesake with hyphens."""
    if b"_" in name:
        return None
    key = name.upper().replace(b"-", b"_").decode("latin-1")
    return key if key in _UNPREFIXED else f"HTTP_{key}"


def _add_header(environ: WSGIEnvironment, key: str, value: str) -> None:
    if key in environ:
        separator = "; " if key == "HTTP_COOKIE" else ","
        value = environ[key] + separator + value
    environ[key] = value
