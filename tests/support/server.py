"""The real `anno serve`, in a process of its own."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import psutil
from sqlalchemy import NullPool, create_engine, text

from anno.factory import database_url
from tests.support.outside.programs import free_port


class Server:
    def __init__(self, data, *arguments, command=(sys.executable, "-m", "anno"), **environment):
        self.data, self.port = Path(data), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [*command, "serve", "--host", "127.0.0.1", "--port", str(self.port), "--no-browser"]
        self.command += ["--data", str(self.data), *arguments]
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("ANNO_")}
        self.environment = inherited | {name: value for name, value in environment.items() if value}
        self.data.mkdir(parents=True, exist_ok=True)
        self.log = self.data.parent / f"server-{self.port}.log"

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, env=self.environment, cwd=self.data)
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and self.process.poll() is None:
            with suppress(URLError, OSError), build_opener(ProxyHandler({})).open(f"{self.url}/healthz", timeout=20):
                return self
            time.sleep(0.05)
        self.kill()
        raise AssertionError(f"Anno did not start:\n{self.output}")

    @property
    def output(self):
        return self.log.read_text()

    @property
    def welcome(self):
        """The path of the first-run link."""
        return re.findall(r"/welcome/\S+", self.output)[-1]

    def rows(self, sql, **values):
        """Run a query on its database, behind its back."""
        url = database_url(self.environment.get("ANNO_DATABASE_URL"), self.data)
        with create_engine(url, poolclass=NullPool).begin() as connection:
            return connection.execute(text(sql), values).all()

    def results(self, sql, **values):
        """`rows`, once the results that follow a round's last press have been written."""
        deadline = time.monotonic() + 30
        while self.rows("SELECT * FROM owed_results") and time.monotonic() < deadline:
            time.sleep(0.01)
        return self.rows(sql, **values)

    def kill(self):
        workers = psutil.Process(self.process.pid).children() if self.process.poll() is None else []
        self.process.kill()
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.kill()
        self.process.wait()

    def interrupt(self, timeout=10):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(timeout)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_exception):
        self.kill()
        assert "Traceback" not in self.output, self.output
