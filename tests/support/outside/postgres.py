"""A PostgreSQL cluster of the tests' own, in a temporary folder."""

import os
import shutil
import subprocess
import tempfile
import uuid

import psycopg

from tests.support.outside.programs import free_port, initdb


class Postgres:
    def __init__(self):
        self.programs, self.port = initdb().parent, free_port()
        self.folder = tempfile.mkdtemp(prefix="anno-postgres-")
        self.user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # It will not run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--auth=trust", "--username=anno", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", self.folder, *arguments]
        subprocess.run(command, check=True, user=self.user, cwd=self.folder, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "-w", "-l", f"{self.folder}/log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "-w", "-m", "fast")

    def new_database(self, options=""):
        name, server = f"anno_{uuid.uuid4().hex}", f"postgresql://anno@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return f"{server}/{name}"

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)
