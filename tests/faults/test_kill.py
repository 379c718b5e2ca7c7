"""`kill -9` at random moments, while teams answer and the teacher presses on."""

import json
import os
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

from anno.rules import easy_score
from anno.services.game.serializing import load_game
from tests.support.remote import CUT_OFF, Master, eventually
from tests.support.server import Server

TEAMS = 6
LAST_ROUND = "SELECT status, (SELECT count(*) FROM drafts WHERE round_id = id) FROM rounds ORDER BY id DESC LIMIT 1"


class Team:
    """It does what a phone's script does: an answer that got no reply is sent again."""

    def __init__(self, phone, random):
        self.phone, self.random, self.serial = phone, random, 0
        self.place = self.unsent = None
        self.sent, self.saved = {}, {}  # Rows by serial, and by round the last serial that was acknowledged.

    def step(self):
        if not self.place:
            self.place, self.row = self.phone.draft(), self.phone.row()
            if "round" not in self.place or not self.row:
                self.place = None
                return
        if not self.unsent:
            self.serial += 1
            self.unsent = self.sent[self.serial] = self.random.sample(self.row, len(self.row))
        reply = self.phone.answer(self.place | {"serial": self.serial}, row=self.unsent)
        assert reply.status_code in (200, 422), reply.text
        if reply.status_code == 200:
            self.saved[self.place["seat"], self.place["round"]] = self.serial
        else:
            self.place = None
        self.unsent = None


class Teacher:
    def __init__(self, master, random):
        self.master, self.random, self.pressed, self.unsent = master, random, set(), None
        self.last = "next"

    def step(self):
        if self.unsent is None:
            revision = self.master.revision()
            ((status, answers),) = self.master.servers[0].rows(LAST_ROUND)
            if status == "playing" and not answers:  # On a slow machine, the teams would never get a word in.
                time.sleep(0.05)
                return
            if status == "done":  # Once its pack is played out, the lesson would go on to another mode.
                self.master.do(f"{self.master.page}/next", mode="easy")
            revealing = status == "playing" and self.last == "reveal"
            self.last = "all" if revealing else "reveal" if status == "playing" else "next"
            time.sleep(self.random.uniform(0.05, 0.3) if self.last == "reveal" else 0)
            self.unsent = ("all" if revealing else "next", revision)
        reply = self.master.move(*self.unsent)
        assert reply.status_code in (204, 409), reply.text  # 409: it was stored, and only the reply was lost.
        self.pressed.add(self.unsent[1])
        self.unsent = None


def keep_going(player, killed):
    with suppress(*CUT_OFF):
        while not killed.is_set():
            player.step()


def check_answers(server, teams):
    drafts = {(row.seat, row.round_id): row for row in server.rows("SELECT * FROM drafts")}
    for team in teams:
        for place, serial in team.saved.items():
            assert drafts[place].serial >= serial
            assert json.loads(drafts[place].answer)["row"] == team.sent[drafts[place].serial]
    return drafts


def check_scores(server, drafts, pressed):
    moves = Counter(row.revision for row in server.rows("SELECT revision FROM moves"))
    assert set(moves) >= pressed and set(moves.values()) == {1}
    marks = Counter(server.results("SELECT round_id, team_id, card FROM results"))
    assert set(marks.values()) <= {1}
    expected = []
    for round in server.rows("SELECT * FROM rounds WHERE status = 'done' AND scored"):
        table = load_game(round.mode, round.dealt, round.state).table
        for (seat,) in server.rows("SELECT team_id FROM seats"):
            draft = drafts.get((seat, round.id))
            expected.append((round.id, seat, easy_score(table.dates(json.loads(draft.answer)["row"])) if draft else 0))
    assert sorted(server.rows("SELECT round_id, team_id, points FROM totals")) == sorted(expected)
    scored = "FROM results JOIN rounds ON rounds.id = round_id WHERE scored"
    assert sorted(server.rows(f"SELECT round_id, team_id, sum(points) {scored} GROUP BY 1, 2")) == sorted(expected)


def test_every_acknowledged_answer_is_there_and_none_is_scored_twice(new_database, tmp_path, request):
    database, seed = new_database(), int.from_bytes(os.urandom(4))
    print(f"Seed: {seed}")
    kills, random = request.config.getoption("kills") or (5 if os.environ.get("CI") else 3), Random(seed)
    with Server(tmp_path / "data", ANNO_DATABASE_URL=database) as server:
        master = Master(server)
        teams = [Team(phone, Random(random.random())) for phone in master.open_room(TEAMS)]
        master.press()
        teacher = Teacher(master, Random(random.random()))
        # PostgreSQL outlives the kill, so less can go wrong there.
        for left in reversed(range(max(kills // 4, 2) if database else kills)):
            killed, before = threading.Event(), sum(sum(team.saved.values()) for team in teams)
            # A server that has just started takes a while over the teacher's screen, and would hardly meet a press.
            presses = len(teacher.pressed) + (left % 3 == 1)
            with ThreadPoolExecutor(TEAMS + 1) as pool:
                players = [pool.submit(keep_going, player, killed) for player in (*teams, teacher)]
                try:
                    eventually(lambda before=before: sum(sum(team.saved.values()) for team in teams) > before)
                    eventually(lambda left=left: left or server.rows("SELECT 1 FROM totals WHERE points > 0"))
                    eventually(lambda presses=presses: len(teacher.pressed) >= presses)
                    time.sleep(random.uniform(0, 0.5))
                finally:
                    server.kill()
                    killed.set()
                    for player in players:
                        player.result()
            server.start()
            check_scores(server, check_answers(server, teams), teacher.pressed)
        print(f"Sent: {sum(team.serial for team in teams)}. Presses: {len(teacher.pressed)}.")
