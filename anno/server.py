"""Running Anno under uvicorn, in one process or several."""

import asyncio
import ctypes
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from multiprocessing.connection import wait
from pathlib import Path

import uvicorn
from flask import Flask
from sqlalchemy.exc import DBAPIError

from anno.factory import create_app
from anno.live import collecting, logs
from anno.live.accepting import keep_listening
from anno.live.connections import Connection
from anno.live.gateway import Gateway
from anno.live.staying_awake import Vigil
from anno.models import db
from anno.services import jobs
from anno.services.accounts import recovery
from anno.services.addresses import is_hosted
from anno.services.content import leftovers
from anno.services.game import results
from anno.web.classroom.screens import drawer

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 0.5
LAST_SECONDS = 1
M_ARENA_MAX = -8
BACKUP_SECONDS = 60
RESTART_SECONDS = 1
_VIGIL_SECONDS = 5
_LEFTOVERS_SECONDS = 2
_TRIM_SECONDS = 2


class Server(uvicorn.Server):
    def __init__(self, app: Flask, backs_up: bool = True) -> None:
        self.gateway = Gateway(app, drawer(app, in_pieces=True))
        self.gateway.chores.append((_TRIM_SECONDS, _give_back_memory))
        if backs_up:
            self.gateway.chores.append((BACKUP_SECONDS, recovery.back_up_daily))
            self.gateway.chores.append((_LEFTOVERS_SECONDS, leftovers.clear))
            with app.app_context(), suppress(DBAPIError):  # A full disk must not stop the start.
                jobs.give_up_unfinished()
                results.record_owed()
        if not is_hosted(app.config):
            self.gateway.chores.append((_VIGIL_SECONDS, Vigil(self.gateway.hub)))
            app.extensions["anno.quit"] = self._quit
        config = uvicorn.Config(
            self.gateway,
            http=Connection,
            ws="none",
            lifespan="on",
            log_config=None,
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_keep_alive=10,
        )
        super().__init__(config)

    def _quit(self) -> None:
        self.should_exit = True

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        keep_listening(asyncio.get_running_loop())
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Left alone, uvicorn would wait for every stream, and for any phone that has stalled."""

        def abort() -> None:
            for connection in list(self.server_state.connections):
                connection.transport.abort()

        # Python would also wait for a thread that is stuck on the database. Nobody was told that its work is saved.
        last = threading.Timer(LAST_SECONDS, os._exit, [0])
        last.daemon = True
        last.start()
        self.gateway.end_streams()
        asyncio.get_running_loop().call_later(PATIENCE_SECONDS, abort)
        await super().shutdown(sockets)


def serve(app: Flask, listener: socket.socket, backs_up: bool = True) -> None:
    _allow_many_sockets()
    _share_one_heap()
    _shorten_pauses()
    with logs.off_the_loop(), suppress(KeyboardInterrupt):
        Server(app, backs_up).run([listener])
    with app.app_context():
        db.engine.dispose()  # The last connection to close moves SQLite's journal into the file.


def _allow_many_sockets() -> None:
    """A phone takes two, and macOS starts a program with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        has_hard_limit = hard > 0
        wanted = min(hard, 16384) if has_hard_limit else 10240
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _share_one_heap() -> None:
    """glibc gives each thread a heap of its own, and each grows to its own peak."""
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def _give_back_memory() -> None:
    """glibc would keep all that a hall's largest drawing ever took."""
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)


def _shorten_pauses() -> None:
    collecting.take_over()
    # A thread that holds the write lock gives way at every statement, and would wait 5 ms each time behind a drawing.
    sys.setswitchinterval(0.001)


def serve_in_workers(app: Flask, listener: socket.socket, workers: int) -> None:
    """They share the socket and the database, and nothing else. One that dies is replaced."""

    def start(number: int) -> multiprocessing.process.BaseProcess:
        work = partial(_work, Path(app.instance_path), app.config["ANNO_HOST"], listener, backs_up=number == 0)
        worker = multiprocessing.get_context("spawn").Process(target=work)
        worker.start()
        return worker

    for stop in (signal.SIGINT, signal.SIGTERM):  # A shell starts a background job with SIGINT ignored.
        signal.signal(stop, signal.default_int_handler)
    running = [start(number) for number in range(workers)]
    with suppress(KeyboardInterrupt):
        while wait([worker.sentinel for worker in running]):
            time.sleep(RESTART_SECONDS)  # Or one that cannot start would be replaced without a pause.
            running = [worker if worker.is_alive() else start(number) for number, worker in enumerate(running)]
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for worker in running:
        worker.terminate()
    for worker in running:
        worker.join()


def _work(data: Path, host: str, listener: socket.socket, backs_up: bool) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt):
        try:
            app = create_app(data, ANNO_HOST=host, ANNO_PORT=listener.getsockname()[1])
        except DBAPIError as error:
            log.warning("A worker cannot use the database, and will try again: %s", error.orig)
        else:
            serve(app, listener, backs_up)


def _end_with_parent() -> None:
    """A worker left behind by `kill -9` would hold the port against the next start."""
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)
