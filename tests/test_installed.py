"""A wheel and a git install, each outside the checkout, serve a lesson with all their files."""

import json
import os
import re
import shutil
import subprocess
import sys
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest
from uv import find_uv_bin

from anno.paths import CHECKOUT
from tests.support.outside.programs import find
from tests.support.people import PASSWORD, words
from tests.support.server import Server

pytestmark = pytest.mark.slow
BIN = "Scripts" if sys.platform == "win32" else "bin"


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def repository(folder):
    """The checkout as it stands, committed or not, as a repository of its own."""
    git = find(["git"], "Install git.")
    for name in ("anno", "templates", "static", "series"):
        shutil.copytree(CHECKOUT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / name, folder)
    for command in (["init"], ["add", "."], ["-c", "user.name=Anno", "-c", "user.email=", "commit", "-m", "Copy"]):
        run(git, *command, cwd=folder)
    return folder


@pytest.fixture(params=["wheel", "git"])
def anno(request, tmp_path):
    source, uv, venv = repository(tmp_path / "source"), find_uv_bin(), tmp_path / "venv"
    run(uv, "venv", "--python", sys.executable, venv, cwd=tmp_path)
    install = (uv, "pip", "install", "--python", venv / BIN / "python")
    if request.param == "wheel":
        run(uv, "build", "--out-dir", tmp_path / "dist", cwd=source)
        run(*install, *(tmp_path / "dist").glob("*.whl"), cwd=tmp_path)
    else:
        run(*install, "pip", "-r", source / "pyproject.toml", cwd=tmp_path)  # pip itself is slow over dependencies.
        run(venv / BIN / "python", "-m", "pip", "install", f"git+{source.as_uri()}", cwd=tmp_path)
    source.rename(tmp_path / "gone")
    return venv / BIN / "anno"


class Browser:
    def __init__(self, server):
        self.url, self.opener = server.url, build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        self.csrf = re.search(r'csrf-token" content="([^"]+)"', self.open("/join"))[1]

    def open(self, path, language="en", **form):
        headers = {"Accept-Language": language} | ({"X-CSRFToken": self.csrf} if form else {})
        with self.opener.open(Request(self.url + path, urlencode(form).encode() or None, headers)) as reply:
            return reply.read().decode(errors="replace")


def test_an_installed_anno_serves_a_lesson(anno, tmp_path):
    with Server(tmp_path / "data", command=[anno]) as server:
        teacher, pupil = Browser(server), Browser(server)
        teacher.open(server.welcome, name="Teacher", password=PASSWORD)
        code = re.search(r'id="join-code">(\w+)', teacher.open("/play-now", together="y"))[1]
        pupil.open(f"/j/{code}", name="Ana")
        for revision in range(3):
            teacher.open("/lessons/1/move", revision=revision, kind="next")
        phone, wall = pupil.open("/play/1", "fr"), teacher.open("/lessons/1")
        assert ("Harvard is founded" in words(wall), "spotlight" in wall, "Comment jouer" in phone) == (
            True,
            True,
            True,
        )
        files = {
            *re.findall(r'"(/static/[^"]+)"', phone + wall),
            "/static/vendor/fraunces/fraunces-latin-wght-normal.woff2",
        }
        assert len(files) > 15
        assert all(pupil.open(path) for path in files)
    (bundled,) = (tmp_path / "venv").glob("**/anno/bundled")
    for folder in ("templates", "static", "series"):
        assert listing(bundled / folder) == listing(CHECKOUT / folder)
    assert len(json.loads(run(anno, "check", bundled / "series" / "base", "--json", cwd=tmp_path))["series"]) == 60


def listing(folder):
    return {os.path.relpath(path, folder) for path in folder.rglob("*")}


def test_running_anno_downloads_none_of_its_test_tools(tmp_path):
    needed = run(find_uv_bin(), "export", "--no-hashes", "--python", sys.executable, cwd=repository(tmp_path))
    assert {"flask", "playwright", "selenium", "uv"} & set(re.findall(r"^([\w-]+)==", needed, re.MULTILINE)) == {
        "flask"
    }
