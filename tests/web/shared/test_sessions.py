"""A cookie's check is remembered, and gives what Flask's own check would."""

import time

import pytest
from flask import Flask, session

from anno.web.shared import sessions


@pytest.fixture
def client():
    app = Flask(__name__)
    app.secret_key = "first"
    sessions.install(app)

    @app.post("/")
    def start():
        session["names"] = ["Ada"]
        return ""

    @app.get("/")
    def take():
        names = session.get("names", [])
        return names.pop() if names else "nobody"  # A change that Flask does not notice, or store.

    client = app.test_client()
    client.post("/")
    assert client.get("/").text == "Ada"
    return client


def test_one_request_cannot_change_what_the_next_is_given(client):
    assert client.get("/").text == "Ada"


def test_a_new_secret_ends_it_at_once(client):
    client.application.secret_key = "second"
    assert client.get("/").text == "nobody"


def test_it_runs_out(client, monkeypatch):
    later = time.time() + client.application.permanent_session_lifetime.total_seconds() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert client.get("/").text == "nobody"


def test_a_cookie_that_was_changed_holds_nothing(client):
    client.set_cookie("session", "x" + client.get_cookie("session").value)
    assert client.get("/").text == "nobody"
