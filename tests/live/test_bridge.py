"""The short way from the event loop to Flask, beside the plain ways that it stands in for."""

import asyncio
import contextvars
import re
import threading
from io import BytesIO

import pytest
from flask import Flask, Request, request_started
from werkzeug.test import EnvironBuilder

from anno.live.asgi import environ_of
from anno.live.bridge import CHUNK, Bridge

PLAY = {"master.draft", "master.move", "phones.draft", "phones.move", "phones._call"}


def scope_of(path, method="GET", prefix="", query=b"", headers=()):
    return {
        "type": "http",
        "http_version": "1.1",
        "method": method,
        "scheme": "https",
        "root_path": prefix,
        "path": prefix + path,
        "query_string": query,
        "headers": [(b"host", b"school.example"), *headers],
        "client": ("192.168.1.7", 50000),
        "server": ("192.168.1.20", 8000),
    }


def through_bridge(app, scope):
    """The messages of the reply."""
    sent = []

    async def send(message):
        sent.append(message)

    bridge = Bridge(app)
    asyncio.run(bridge(scope, BytesIO(), send))
    bridge.threads.shutdown()
    bridge.play.shutdown()
    return sent


def test_the_pattern_picks_the_routes_that_flask_takes_to_a_marked_view(app):
    router = app.url_map.bind("localhost")
    picked = set()
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<[^>]+>", "12", rule.rule)
        if app.extensions["anno.is_play"](path):
            endpoint, _arguments = router.match(path, "POST")
            picked.add(endpoint)
    assert picked == PLAY


@pytest.mark.parametrize("prefix", ["", "/anno"])
@pytest.mark.parametrize(
    ("path", "on_sqlite"),
    [
        ("/play/1/draft", "play"),
        ("/lessons/1/move", "play"),
        ("/play/1/team", "door"),
        ("/j/BCDFG", "door"),
        ("/cards/1/move", "flask"),
        ("/series/1/move", "flask"),
        ("/elsewhere/play/1/draft", "flask"),
    ],
)
def test_play_and_joining_each_have_a_thread_of_their_own(app, prefix, path, on_sqlite):
    threads = []
    with request_started.connected_to(lambda _app: threads.append(threading.current_thread().name), app):
        through_bridge(app, scope_of(path, "POST", prefix))
    assert threads == ["flask_0" if app.config["ANNO_DATABASE_URL"] else f"{on_sqlite}_0"]


@pytest.mark.parametrize("path", ["/healthz", "/screen", "/home"])
def test_a_reply_is_what_flask_itself_would_give(app, path):
    head, body = through_bridge(app, scope_of(path))
    plain = contextvars.Context().run(app.test_client().get, path, base_url="https://school.example")
    assert (head["status"], body["body"]) == (plain.status_code, plain.data)
    assert head["headers"] == [(name.lower().encode(), value.encode()) for name, value in plain.headers]


def test_a_long_reply_goes_out_whole_and_in_chunks():
    parts = [bytes([number]) * (CHUNK // 2) for number in range(5)]
    app = Flask(__name__)
    app.config["ANNO_DATABASE_URL"] = None
    app.extensions["anno.is_play"] = lambda _path: False
    app.add_url_rule("/long", "long", lambda: iter(parts))
    _head, *chunks = through_bridge(app, scope_of("/long"))
    assert [chunk["more_body"] for chunk in chunks] == [True, True, False]
    assert b"".join(chunk["body"] for chunk in chunks) == b"".join(parts)


def test_flask_reads_a_request_as_it_would_from_werkzeug():
    headers = [
        (b"content-type", b"application/x-www-form-urlencoded"),
        (b"content-length", b"13"),
        (b"cookie", b"a=1"),
        (b"cookie", b"b=2"),
        (b"accept-language", b"fr"),
        (b"accept-language", b"de;q=0.5"),
    ]
    scope = scope_of("/j/Zoë", "POST", "/école", b"q=%C3%A9t%C3%A9", headers)
    ours = Request(environ_of(scope, BytesIO(b"name=Zo%C3%AB")))
    plain = EnvironBuilder(
        "/j/Zoë",
        "https://school.example/école",
        query_string={"q": "été"},
        method="POST",
        data={"name": "Zoë"},
        headers={"Cookie": "a=1; b=2", "Accept-Language": "fr,de;q=0.5"},
        environ_base={"REMOTE_ADDR": "192.168.1.7"},
    ).get_request(Request)
    for part in ("method", "url", "script_root", "path", "args", "form", "cookies", "accept_languages", "remote_addr"):
        assert getattr(ours, part) == getattr(plain, part), part


def test_a_header_with_underscores_cannot_pass_for_another():
    headers = [(b"content-length", b"0"), (b"content_length", b"999"), (b"x_live", b"yes")]
    environ = environ_of(scope_of("/", headers=headers), BytesIO())
    assert environ["CONTENT_LENGTH"] == "0"
    assert "HTTP_X_LIVE" not in environ
