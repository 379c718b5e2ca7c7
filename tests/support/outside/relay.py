"""A wifi between a phone and the server, which can swallow a stream without closing it."""

import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, target):
        self.target, self.listener = target, socket.create_server(("127.0.0.1", 0))
        self.port, self.sockets, self.streams, self.silenced = self.listener.getsockname()[1], [], set(), set()

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_exception):
        for one in (self.listener, *self.sockets):
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
            one.close()

    def silence_streams(self):
        self.silenced |= self.streams
        return len(self.streams)

    def _accept(self):
        with suppress(OSError):
            while True:
                phone = self.listener.accept()[0]
                server = socket.create_connection(("127.0.0.1", self.target))
                self.sockets += [phone, server]
                for ends in ((phone, server), (server, phone)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                if data.startswith(b"GET /stream"):
                    self.streams.add(source)
                if target not in self.silenced:
                    target.sendall(data)
            target.shutdown(socket.SHUT_WR)
        self.streams.discard(source)
