"""A sign-in that ends takes its projector and console with it."""

import pytest

from tests.support.commands import succeeds
from tests.support.people import PASSWORD
from tests.support.remote import Remote


def console_of(running):
    console = Remote(running).sign_in("Owner")
    console.page = f"{running.master.page}/console"
    return console


@pytest.mark.parametrize("way", ["sign-out", "password", "command"])
def test_its_stream_and_its_polls_end(running, way):
    master = running.master
    master.open_room(1)
    console = console_of(running)
    ticket = console.ticket()
    with console.stream() as stream, master.stream() as projector:
        stream.reaches(0)
        projector.reaches(0)
        if way == "sign-out":
            console.do("/sign-out")
            stream.wait_for("event: gone")
            projector.reaches(master.press())
        elif way == "password":
            master.do("/account/password", current=PASSWORD, password=PASSWORD)
            stream.wait_for("event: gone")
        else:
            database = running.environment.get("ANNO_DATABASE_URL")
            succeeds("password", "Owner", "--data", running.data, database=database, typed=f"{PASSWORD}\n" * 2)
            master.sign_in("Owner").press()
            stream.wait_for("event: gone")
        assert b'data-revision="1"' not in stream.heard
    assert console.get("/screen", query_string={"ticket": ticket}).status_code == 410
    assert console.get(console.page).headers["Location"].startswith("/sign-in")
