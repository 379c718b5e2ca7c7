"""The ASGI application: streams stay on the event loop, and everything else goes to Flask's threads."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from flask import Flask

from anno.formats.limits import MAX_REQUEST
from anno.live import collecting
from anno.live.asgi import Receive, Scope, Send
from anno.live.bodies import buffered
from anno.live.bridge import Bridge
from anno.live.hub import Hub
from anno.live.listener import listen
from anno.live.streams import beat, stream
from anno.models import db
from anno.services.addresses import local_addresses
from anno.services.game import foresight, results, timers
from anno.services.screens.tickets import Draw
from anno.services.transactions import Notice

log = logging.getLogger(__name__)

TICK_SECONDS = 0.25
BEAT_SECONDS = 5
NETWORK_SECONDS = 3
_OWED_SECONDS = 2
_HEAD_START_SECONDS = 0.001  # For a press's views, before its reply takes the interpreter's lock.


class Gateway:
    def __init__(self, app: Flask, draw: Draw) -> None:
        self.app = app
        self._pressed = threading.Event()
        self.hub = Hub(draw, after_press=self._pressed.set)
        self.wsgi = Bridge(app)
        self.prefix: str = app.config["ANNO_PREFIX"]
        self.chores: list[tuple[float, Callable[[], object]]] = []  # Seconds between runs, and what to run.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
        elif scope["type"] == "http":
            await self._serve(scope, receive, send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A proxy may pass the public address's prefix on, or strip it.
        path = scope["path"]
        if f"{path}/".startswith(f"{self.prefix}/"):
            path = path.removeprefix(self.prefix)
        if path == "/stream":
            await stream(self.hub, self.app.config["SECRET_KEY"], scope, receive, send)
        else:
            scope["root_path"] = self.prefix
            scope["path"] = self.prefix + (path or "/")
            largest = await self._largest_body(scope)
            await buffered(self.wsgi, largest, scope, receive, send)

    async def _largest_body(self, scope: Scope) -> int:
        """Only a body that may be large is worth a trip to Flask, to ask who sends it."""
        headers = dict(scope["headers"])
        is_small = b"transfer-encoding" not in headers and int(headers.get(b"content-length", b"0")) <= MAX_REQUEST
        return MAX_REQUEST if is_small else await self.wsgi.largest_body(scope)

    def end_streams(self) -> None:
        for screen in self.hub.screens():
            screen.wire.hang_up()

    async def _live(self, receive: Receive, send: Send) -> None:
        """The first message says that the server starts, and the second that it stops."""
        await receive()
        loop = asyncio.get_running_loop()
        refresh = partial(_on_loop, loop, self.hub.refresh)
        self.app.extensions["anno.end_streams"] = partial(_on_loop, loop, self.end_streams)
        stopped = threading.Event()
        self._hear_commits(loop, refresh, stopped)
        self._start_chores(refresh, stopped)
        beating = asyncio.create_task(self._beat())
        await send({"type": "lifespan.startup.complete"})

        await receive()
        stopped.set()
        beating.cancel()
        await send({"type": "lifespan.shutdown.complete"})

    def _hear_commits(
        self, loop: asyncio.AbstractEventLoop, refresh: Callable[[], None], stopped: threading.Event
    ) -> None:
        notify = partial(_on_loop, loop, self.hub.notice)

        def after_commit(notice: Notice) -> None:
            drawn = self.hub.draw_at_once(notice)
            notify(notice, drawn)
            if drawn:
                time.sleep(_HEAD_START_SECONDS)

        self.app.extensions["anno.notify"] = after_commit
        with self.app.app_context():
            url = db.engine.url
        if url.get_backend_name() == "postgresql":
            threading.Thread(target=listen, args=(url, notify, refresh, stopped), daemon=True).start()

    def _start_chores(self, refresh: Callable[[], None], stopped: threading.Event) -> None:
        started = time.time()
        addresses = local_addresses()

        def follow_network() -> None:
            nonlocal addresses
            current = local_addresses()
            if current != addresses:
                addresses = current
                refresh()

        chores = [
            (TICK_SECONDS, lambda: timers.expire(started)),
            (NETWORK_SECONDS, follow_network),
            *self.chores,
        ]
        for seconds, chore in chores:
            self._start(chore, partial(stopped.wait, seconds), stopped)
        self._start(_tidy_up, self._wait_for_a_press, stopped)

    def _wait_for_a_press(self) -> None:
        """Not for ever: a crash may have left results owed, and so may a press that no screen was listening to."""
        self._pressed.wait(_OWED_SECONDS)
        self._pressed.clear()

    def _start(self, chore: Callable[[], object], wait: Callable[[], object], stopped: threading.Event) -> None:
        threading.Thread(target=self._repeat, args=(chore, wait, stopped), daemon=True).start()

    def _repeat(self, chore: Callable[[], object], wait: Callable[[], object], stopped: threading.Event) -> None:
        failing = False
        wait()
        while not stopped.is_set():
            try:
                with self.app.app_context():
                    chore()
                failing = False
            except Exception as error:  # The database may be back at the next try.
                if not failing:
                    log.warning("A background task failed, and will be tried again: %s", error)
                failing = True
            wait()

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            pulse = beat()
            for screen in self.hub.screens():
                screen.wire.offer(pulse, spare=True)


def _tidy_up() -> None:
    """What a press should not wait for."""
    results.record_owed()
    foresight.mark_ahead()
    collecting.collect_if_due()


def _on_loop(loop: asyncio.AbstractEventLoop, call: Callable[..., None], *arguments: object) -> None:
    with suppress(RuntimeError):  # The loop has closed.
        loop.call_soon_threadsafe(call, *arguments)
