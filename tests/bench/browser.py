"""As much of a browser as a phone needs: cookies, the CSRF token and a connection that is kept alive."""

import asyncio
import gzip
import json
import re
from dataclasses import dataclass, field
from urllib.parse import urlencode

from httptools import HttpResponseParser

PATIENCE_SECONDS = 30


@dataclass
class Reply:
    status: int = 0
    headers: list[tuple[str, str]] = field(default_factory=list)
    body: bytes = b""
    size: int = 0  # As it travelled, headers included.

    def header(self, name):
        return dict(self.headers).get(name, "")

    @property
    def text(self):
        return (gzip.decompress(self.body) if self.header("content-encoding") else self.body).decode()


class Connection(asyncio.Protocol):
    def connection_made(self, transport):
        self.transport, self.parser, self.done = transport, HttpResponseParser(self), None

    def exchange(self, request):
        self.reply, self.done = Reply(), asyncio.get_running_loop().create_future()
        self.transport.write(request)
        return self.done

    def data_received(self, data):
        self.reply.size += len(data)
        self.parser.feed_data(data)

    def on_header(self, name, value):
        self.reply.headers.append((name.decode().lower(), value.decode()))

    def on_body(self, body):
        self.reply.body += body

    def on_message_complete(self):
        self.reply.status = self.parser.get_status_code()
        self.done.set_result(self.reply)

    def connection_lost(self, _error):
        if self.done and not self.done.done():
            self.done.set_exception(ConnectionResetError())


class Browser:
    def __init__(self, port):
        self.port, self.connection, self.cookies, self.csrf = port, None, {}, ""
        self.turn = asyncio.Lock()

    async def get(self, path):
        reply = await self._request("GET", path)
        if reply.header("content-type").startswith("text/html"):
            self.csrf = re.search(r'name="csrf-token" content="([^"]+)"', reply.text)[1]
        return reply

    async def post(self, path, **form):
        return await self._request("POST", path, "application/x-www-form-urlencoded", urlencode(form))

    async def post_json(self, path, value):
        return await self._request("POST", path, "application/json", json.dumps(value))

    async def post_file(self, path, name, text):
        head = f'--part\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        return await self._request("POST", path, "multipart/form-data; boundary=part", f"{head}{text}\r\n--part--\r\n")

    def close(self):
        if self.connection:
            self.connection.transport.abort()

    async def _request(self, method, path, kind="", body=""):
        lines = [f"{method} {path} HTTP/1.1", f"Host: 127.0.0.1:{self.port}", "Accept-Encoding: gzip, deflate"]
        lines += ["Accept-Language: en-GB,en;q=0.9", f"Cookie: {'; '.join(self.cookies.values())}"]
        if kind:
            lines += [f"X-CSRFToken: {self.csrf}", f"Content-Type: {kind}", f"Content-Length: {len(body)}"]
            lines += ["HX-Request: true"] if "form" in kind else []
        async with self.turn, asyncio.timeout(PATIENCE_SECONDS):
            try:
                reply = await self._exchange("\r\n".join([*lines, "", body]))
            except ConnectionResetError:  # The server may close an idle connection just as it is used again.
                reply = await self._exchange("\r\n".join([*lines, "", body]))
        assert reply.status in (200, 204), f"{method} {path}: {reply.status} {reply.text[:300]}"
        for name, value in reply.headers:
            if name == "set-cookie":
                self.cookies[value.split("=")[0]] = value.split(";")[0]
        return reply

    async def _exchange(self, request):
        if not self.connection or self.connection.transport.is_closing():
            _, self.connection = await asyncio.get_running_loop().create_connection(Connection, "127.0.0.1", self.port)
        return await self.connection.exchange(request.encode())
