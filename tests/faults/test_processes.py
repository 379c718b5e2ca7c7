"""One lesson across two processes that share PostgreSQL and nothing else."""

import io
import sys
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from PIL import Image

from anno.commands.opening import opened
from anno.formats.pictures import clean_picture
from anno.services.content import pictures
from tests.support.commands import refusal
from tests.support.people import PASSWORD
from tests.support.remote import Master, Remote, Stream, at_once, eventually
from tests.support.server import Server

unix = pytest.mark.skipif(sys.platform == "win32", reason="Workers need Linux or macOS.")


@pytest.fixture(scope="module")
def hosts(postgres, tmp_path_factory):
    """Started together on an empty database, so they also race to migrate it and to make the key."""
    database = postgres.new_database()
    servers = [Server(tmp_path_factory.mktemp("host") / "data", ANNO_DATABASE_URL=database) for _ in range(2)]
    with ExitStack() as started:
        at_once(*(lambda server=server: started.enter_context(server) for server in servers))
        yield Master(*servers)


def play_a_round(master, phones, streams):
    def press(kind):
        revision = master.press(kind)
        for stream in streams:
            stream.reaches(revision)

    press("next")
    for phone in phones:
        assert phone.answer(row=phone.row(), done=True).status_code == 200
    round = phones[0].draft()["round"]
    master.do(f"{master.page}/timer", seconds=1)  # Both processes see it run out.
    state = "SELECT revision FROM lessons WHERE id = :it AND deadline IS NULL"
    ((revision,),) = eventually(lambda: master.servers[0].rows(state, it=master.lesson.id))
    master.do(f"{master.page}/timer", seconds=0)
    press("all")
    placed = master.servers[0].results("SELECT team_id FROM results WHERE round_id = :it AND place = 1", it=round)
    assert len(placed) == len(set(placed)) == len(phones)
    assert revision == 2


def test_two_servers_with_no_sticky_routing(hosts):
    phones = hosts.open_room(3)
    with ExitStack() as screens:
        tickets = [person.ticket() for person in (hosts, *phones)]
        streams = [screens.enter_context(Stream(host.port, ticket)) for host in hosts.servers for ticket in tickets]
        play_a_round(hosts, phones, streams)


def test_next_pressed_on_both_servers_moves_one_step(hosts):
    hosts.open_room(1)
    for revision in range(12):
        replies = at_once(*[lambda revision=revision: hosts.move("next", revision)] * 2)
        assert sorted(reply.status_code for reply in replies) == [204, 409]


def test_failed_attempts_are_shared(hosts):
    guesser = Remote(*hosts.servers)
    assert [guesser.post("/sign-in", name="Owner", password="a guess").status_code for _ in range(10)] == [422] * 10
    assert [guesser.post("/sign-in", name="Owner", password=PASSWORD).status_code for _ in range(2)] == [429] * 2


def test_pictures_are_shared(hosts, tmp_path):
    Image.new("RGB", (40, 30), "teal").save(upload := io.BytesIO(), "PNG")
    with opened(tmp_path, ANNO_DATABASE_URL=hosts.servers[0].environment["ANNO_DATABASE_URL"]):
        name = pictures.keep(clean_picture(upload.getvalue()))
    for server in hosts.servers:
        assert Image.open(io.BytesIO(Remote(server).get(f"/pictures/{name}").data)).size == (40, 30)


def workers_of(server):
    """Those that are ready: each listens to PostgreSQL once it is."""
    listening = "SELECT client_port FROM pg_stat_activity WHERE datname = current_database() AND application_name = :it"
    ports = {port for (port,) in server.rows(listening, it="anno serve")}
    children = [one for one in psutil.Process(server.process.pid).children() if one.status() != psutil.STATUS_ZOMBIE]
    return [one for one in children if ports & {connection.laddr.port for connection in one.net_connections("tcp")}]


@contextmanager
def suspended(worker):
    worker.suspend()
    try:
        eventually(lambda: worker.status() == psutil.STATUS_STOPPED)
        yield
    finally:
        worker.resume()


@unix
def test_two_workers_share_a_lesson_and_one_that_dies_is_replaced(postgres, tmp_path):
    with Server(tmp_path / "data", "--workers", "2", ANNO_DATABASE_URL=postgres.new_database()) as server:
        master = Master(server)
        phones = master.open_room(3)
        workers = eventually(lambda: len(ready := workers_of(server)) == 2 and ready)
        with ExitStack() as screens:
            streams = []
            for worker in workers:
                with suspended(worker):  # So that the other one takes these.
                    streams += [screens.enter_context(phone.stream()) for phone in phones]
                    for stream in streams[-len(phones) :]:
                        stream.reaches(0)
            play_a_round(master, phones, streams)
            workers[0].kill()
            eventually(lambda: workers[0].pid not in [one.pid for one in psutil.Process(server.process.pid).children()])
            streams[0].reaches(master.press())
            workers = eventually(lambda: len(ready := workers_of(server)) == 2 and ready)
            assert server.interrupt() == 0
        assert not any(worker.is_running() for worker in workers)


@unix
def test_workers_do_not_outlive_a_killed_parent(postgres, tmp_path):
    with Server(tmp_path / "data", "--workers", "2", ANNO_DATABASE_URL=postgres.new_database()) as server:
        workers = eventually(lambda: len(ready := workers_of(server)) == 2 and ready)
        server.process.kill()
        try:
            eventually(lambda: not any(map(is_alive, workers)))
        finally:
            for worker in filter(is_alive, workers):
                worker.kill()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_workers_are_refused_on_sqlite(tmp_path):
    assert "need PostgreSQL" in refusal("serve", "--host", "127.0.0.1", "--workers", 2, "--data", tmp_path / "data")
    assert not (tmp_path / "data").exists()
