"""Two people act at the same moment, through the real server. There is one outcome."""

import json
import time
from functools import partial

from tests.support.remote import Remote, at_once

TRIES = 8


def test_two_consoles_press_next_at_once(running):
    master = running.master
    master.open_room(2)
    second = Remote(running).sign_in("Owner")
    for revision in range(master.revision(), master.revision() + 2 * TRIES):
        presses = (partial(one.post, f"{master.page}/move", kind="next", revision=revision) for one in (master, second))
        assert sorted(reply.status_code for reply in at_once(*presses)) == [204, 409]
        assert master.revision() == revision + 1
    ours = "FROM results JOIN rounds ON rounds.id = round_id WHERE lesson_id = :lesson"
    marks = running.results(f"SELECT round_id, team_id, card {ours}", lesson=master.lesson.id)
    assert marks and len(marks) == len(set(marks))


def test_two_phones_of_a_team_answer_at_once(running):
    master = running.master
    (first,) = master.open_room(1)
    master.press()
    phones = first, Remote(running).join(master.lesson, "Teammate", first.draft()["seat"])
    master.do(f"{master.page}/latecomers")
    rows = first.row(), first.row()[::-1]
    for version in range(TRIES):
        place = first.draft()
        saves = (partial(phones[n].answer, place | {"writer": f"page-{version}-{n}"}, row=rows[n]) for n in (0, 1))
        replies = at_once(*saves)
        statuses = [reply.status_code for reply in replies]
        versions = [json.loads(reply.text)["version"] for reply in replies]
        assert sorted(statuses) == [200, 409] and versions == [version + 1] * 2
        winner = rows[statuses.index(200)]
        assert json.loads(replies[statuses.index(409)].text)["answer"]["row"] == winner
        assert [phone.row() for phone in phones] == [winner, winner]


def test_a_page_that_saved_last_cannot_write_over_a_teammate_unseen(running):
    master = running.master
    (first,) = master.open_room(1)
    master.press()
    second, row = Remote(running).join(master.lesson, "Teammate", first.draft()["seat"]), first.row()
    master.do(f"{master.page}/latecomers")
    assert first.answer(row=row).status_code == 200
    place = first.draft()
    assert second.answer(place, row=row[::-1]).status_code == 200
    assert first.answer(place, row=row).status_code == 409
    assert first.row() == row[::-1]


def test_an_answer_that_races_the_reveal_counts_if_and_only_if_it_was_acknowledged(running):
    master = running.master
    phones = master.open_room(6)

    def answer_after(seconds, phone, place, row):
        time.sleep(seconds)
        return phone.answer(place, row=row)

    for _ in range(TRIES):
        revision = master.press()
        places, row = [phone.draft() for phone in phones], phones[0].row()
        answers = [partial(answer_after, n * 0.003, phone, places[n], row) for n, phone in enumerate(phones)]
        reveal, *replies = at_once(partial(master.move, "next", revision), *answers)
        assert reveal.status_code == 204
        assert all(reply.status_code == 200 or "Answers have closed" in reply.text for reply in replies)
        master.press("all", "next")
        saved = {(place["seat"],) for place, reply in zip(places, replies, strict=True) if reply.status_code == 200}
        round = places[0]["round"]
        placed = running.results("SELECT team_id FROM results WHERE round_id = :it AND place = 1", it=round)
        assert set(placed) == saved
        assert set(running.rows("SELECT seat FROM drafts WHERE round_id = :it", it=round)) == saved


def test_two_pupils_claim_one_name_at_once(running):
    master = running.master
    master.open_room()
    phones = [Remote(running) for _ in range(6)]
    at_once(*(partial(phone.join, master.lesson, "Ada", None) for phone in phones))
    seated = running.rows("SELECT pupil_id, waiting FROM phones WHERE lesson_id = :it", it=master.lesson.id)
    assert len({row.pupil_id for row in seated}) == 1
    assert sorted(bool(row.waiting) for row in seated) == [False] + [True] * 5


def test_guesses_sent_together_do_not_get_past_the_limit(running):
    guesser = Remote(running)
    replies = at_once(*[partial(guesser.post, "/sign-in", name="Nobody", password="a guess")] * 30)
    assert sorted(reply.status_code for reply in replies) == [422] * 10 + [429] * 20


def test_an_invitation_used_twice_at_once_makes_one_account(running):
    link = running.master.post("/account/invitations").text
    path = "/welcome/" + link.split("/welcome/")[1][:24]
    uses = [partial(Remote(running).post, path, name=f"Twin {n}", password="long enough") for n in range(3)]
    assert sorted(reply.status_code for reply in at_once(*uses)) == [200, 404, 404]
    assert len(running.rows("SELECT 1 FROM teachers WHERE name LIKE 'Twin%'")) == 1
