"""Whatever a teacher and pupils do, every page gives the same points, and only to those who earned them."""

import os
from collections import defaultdict
from itertools import count
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from sqlalchemy import select

from anno.models import Member, Round, Team, Total, db
from anno.services.game import simulation
from anno.services.game.rounds import answers_are_open, on_table, rounds_of
from anno.services.people import register, roster
from anno.services.reports import scores
from anno.services.screens import snapshots
from anno.web.classroom import screens
from tests.support import pages
from tests.support.lessons import game_in, lesson_with, seats_in
from tests.support.people import Visitor

ROW = "1066 1492 1789 1914"
PLAN = [(mode, ROW) for mode in ("easy", "hard", "competitive", "easy", "betting", "hard")] * 3
ANY = st.integers(0, 99)  # Picks one of whatever there is at the time.
YES = st.sampled_from([True, True, False])


def pick(things, number):
    return things[number % len(things)]


class Classroom(RuleBasedStateMachine):
    def __init__(self, app, teacher, owner):
        super().__init__()
        self.app = app
        self.teacher = owner
        self.lesson = lesson_with(teacher, *PLAN)
        self.url = f"/lessons/{self.lesson.id}"
        self.names = (f"Pupil{number}" for number in count())
        self.phones = []
        self.was_in = defaultdict(set)  # By pupil: the rounds that they answered in, or that the teacher gave them.
        self.earned = {}
        self.may_change = lambda _pupil, _round: False

    # What the teacher and the pupils can do.

    @initialize(alone=st.booleans())
    def open_the_room(self, alone):
        self.do("grouping", how="alone" if alone else "choose")
        for _ in range(3):
            self.join(0, new_team=True)
        self.play(0, 1)

    @precondition(lambda self: self.lesson.stage != "podium" and len(self.phones) < 7)
    @rule(team=ANY, new_team=st.booleans())
    def join(self, team, new_team):
        self.phones.append(Visitor(self.app))
        self.take_a_seat(self.phones[-1], team, new_team)

    @precondition(lambda self: self.lesson.stage != "podium")
    @rule(phone=ANY, team=ANY)
    def come_back_under_another_name(self, phone, team):
        phone = pick(self.phones, phone)
        phone.post(f"{phone.page}/leave")
        self.take_a_seat(phone, team, new_team=False)

    @rule()
    def let_latecomers_in(self):
        self.do("latecomers")

    @precondition(lambda self: self.lesson.stage != "podium")
    @rule(luck=ANY, presses=st.sampled_from([1, 2, 7, 12]))
    def play(self, luck, presses):
        def believe(seat, card):
            look = db.session.get_one(Team, seat).look  # Unlike its id, this does not depend on earlier tests.
            return card.back.date.first + (luck + look % 7 * 31) * card.back.date.first % 5 * 9 * (luck % 9) ** 2

        for _ in range(presses):
            round = on_table(self.lesson)
            is_playing = round and round.status == "playing"
            if answers_are_open(self.lesson):
                simulation.answer(self.lesson, believe)
            kind = game_in(self.lesson).steps()[0].kind if is_playing else "next"
            if not self.do("move", revision=self.lesson.revision, kind=kind, confirmed="y", may_fail=True):
                return

    @precondition(lambda self: self.lesson.stage != "podium")
    @rule(kind=st.sampled_from(["skip-round"] * 3 + ["finish"]), yes=YES)
    def skip_or_finish(self, kind, yes):
        self.ask("move", yes, revision=self.lesson.revision, kind=kind)

    @rule(yes=YES)
    def undo(self, yes):
        before = self.results()
        self.ask("undo", yes, revision=self.lesson.revision)
        changed = {round for round, _team, _points in before ^ self.results()}
        assert len(changed) <= 1, "Undo takes back one thing."
        self.may_change = lambda _pupil, round: round in changed

    @precondition(lambda self: self.lesson.stage != "podium")
    @rule(how=st.sampled_from(["split", "alone", "choose"]), yes=YES)
    def regroup(self, how, yes):
        self.ask("grouping", yes, how=how, count=2)

    @precondition(lambda self: seats_in(self.lesson))
    @rule(team=ANY)
    def remove_a_team(self, team):
        self.do(f"teams/{pick(seats_in(self.lesson), team)}/delete")

    @precondition(lambda self: self.pupils)
    @rule(pupil=ANY)
    def send_out(self, pupil):
        self.do(f"pupils/{pick(self.pupils, pupil).id}/delete")

    @precondition(lambda self: self.pupils and register.teams_of(self.lesson))
    @rule(pupil=ANY, team=ANY, here=YES, scope=st.sampled_from(["now", "whole", "round"]), round=ANY, yes=YES)
    def move_or_untick(self, pupil, team, here, scope, round, yes):
        pupil = pick(self.pupils, pupil).id
        played = [one.id for one in rounds_of(self.lesson, "done", "playing")]
        done = [one.id for one in rounds_of(self.lesson, "done")]
        form = {"here": "y" if here else "", "team": pick(register.teams_of(self.lesson), team).id}
        if scope == "round" and done:
            form["round"] = pick(done, round)
            self.was_in[pupil].add(form["round"])
            mended = {form["round"]}
        elif scope == "whole" or self.lesson.stage == "podium":
            form["whole"] = "y"
            if not db.session.scalar(select(Member).filter_by(pupil_id=pupil)):
                self.was_in[pupil].update(played)
            mended = set(played)
        else:
            mended = set()
        before = self.total_of(pupil)
        was_asked = self.ask(f"pupils/{pupil}/place", yes, **form)
        after = self.total_of(pupil)
        assert was_asked or before is None or (after is not None and after >= before)
        self.may_change = lambda who, round: who == pupil and round in mended

    @precondition(lambda self: len(self.pupils) > 1)
    @rule(duplicate=ANY, kept=ANY, yes=YES)
    def merge(self, duplicate, kept, yes):
        duplicate = pick(self.pupils, duplicate).id
        kept = pick([one for one in self.pupils if one.id != duplicate], kept).id
        assert self.ask(f"/courses/{self.lesson.course_id}/pupils/{duplicate}/merge", yes, into=kept)
        if yes:
            self.was_in[kept] |= self.was_in[duplicate]
            best = {}
            for (pupil, round), points in self.earned.items():
                key = (kept if pupil == duplicate else pupil, round)
                best[key] = max(points, best.get(key, points))
            self.earned = best
            corrected = {round for _, round, *_ in self.corrections()}
            self.may_change = lambda pupil, round: pupil == kept and round in corrected

    @precondition(lambda self: rounds_of(self.lesson, "done", "playing"))
    @rule(round=ANY, card=st.integers(0, 3), date=st.sampled_from(["", "1500", "1920"]))
    def void_or_correct_a_card(self, round, card, date):
        round = pick(rounds_of(self.lesson, "done", "playing"), round).id
        self.do(f"rounds/{round}/{'date' if date else 'void'}", card=card, date=date, confirmed="y", may_fail=True)
        self.may_change = lambda _pupil, changed: changed == round

    @precondition(lambda self: rounds_of(self.lesson, "done") and register.teams_of(self.lesson))
    @rule(round=ANY, team=ANY, points=st.sampled_from([-2, 3]))
    def correct_a_score(self, round, team, points):
        round = pick(rounds_of(self.lesson, "done"), round).id
        team = pick(register.teams_of(self.lesson), team).id
        self.do("corrections", round=round, seat=team, points=points, reason="Because")
        self.may_change = lambda _pupil, changed: changed == round

    # What must hold after each of them.

    @invariant()
    def all_pages_agree(self):
        course = self.lesson.course
        table = pages.score_table(self.teacher, self.lesson)
        teams, pupils = pages.standings(self.teacher, course)
        named = pages.wall(self.scoreboard())  # Not those who are last, or have yet to play.
        assert named.items() <= table.items()
        assert {name for name, (place, points) in table.items() if place == 1 and points} <= set(named)
        assert {name: points for name, (_, points) in table.items() if points or name in teams} == teams
        assert pages.register(self.teacher, self.lesson) == pupils
        assert pages.exported_standings(self.teacher, course) == pupils
        assert pages.exported_answers(self.teacher, course) == [teams, pupils]
        assert {one.name: total for one in self.pupils if (total := self.total_of(one.id)) is not None} == pupils

    @invariant()
    def points_are_earned_and_kept(self):
        earned = self.earned_now()
        assert [key for key in earned if key[1] not in self.was_in[key[0]]] == []
        lost = [key for key, points in self.earned.items() if earned.get(key) != points]
        assert [key for key in lost if not self.may_change(*key)] == []
        self.earned = earned
        self.may_change = lambda _pupil, _round: False

    # How it is done.

    @property
    def pupils(self):
        return roster.pupils_of(self.lesson.course_id)

    def take_a_seat(self, phone, team, new_team):
        if phone.post(f"/j/{self.lesson.code}", name=next(self.names)).status_code == 200:
            phone.page = f"/play/{self.lesson.id}"
            seats = seats_in(self.lesson)
            phone.do(f"{phone.page}/team", **({} if new_team or not seats else {"team": pick(seats, team)}))

    def post(self, path, **form):
        """Also notes who is in a team while answers are open. Only they may come to have that round's points."""
        if answers_are_open(self.lesson):
            for pupil, team in register.places(self.lesson).items():
                if team:
                    self.was_in[pupil].add(self.lesson.round_id)
        return self.teacher.post(path if path.startswith("/") else f"{self.url}/{path}", **form)

    def do(self, path, may_fail=False, **form):
        status = self.post(path, **form).status_code
        assert status in ((200, 204, 404, 422) if may_fail else (200, 204))
        return status < 300

    def ask(self, path, yes, **form):
        """Whether there was a question. Until it is answered, nothing may change."""
        before = self.earned_now(), register.places(self.lesson), self.lesson.revision
        reply = self.post(path, **form)
        assert reply.status_code in (200, 204, 409, 422)
        if not reply.headers.get("X-Confirm"):
            return False
        assert (self.earned_now(), register.places(self.lesson), self.lesson.revision) == before
        if yes:
            self.do(path, **form, confirmed="y")
        return True

    def scoreboard(self):
        """As the projector would show it, were the lesson between rounds or over."""
        scene = snapshots.load(self.lesson.id)
        scene.round = scene.game = None
        if self.lesson.stage != "podium":
            self.lesson.stage = "scores"
        with db.session.no_autoflush, screens.speaking("en"):
            html = screens.Painter(scene, ()).draw("projector", None)
        db.session.rollback()
        return html

    def results(self):
        totals = select(Total.round_id, Total.team_id, Total.points).join(Round)
        return set(map(tuple, db.session.execute(totals.where(Round.lesson_id == self.lesson.id))))

    def corrections(self):
        return [(result, round.id) for result, round, *_ in scores.lesson_table(self.lesson).corrections]

    def earned_now(self):
        """By pupil and round, worked out here from the teams' totals and the register of each round."""
        totals = {(round, team): points for round, team, points in self.results()}
        return {
            (pupil, round.id): totals[round.id, team]
            for round in rounds_of(self.lesson, "done")
            for pupil, team in register.places(self.lesson, round).items()
            if (round.id, team) in totals
        }

    def total_of(self, pupil):
        points = [points for (who, _), points in self.earned_now().items() if who == pupil]
        return sum(points) if points else None


@pytest.mark.slow
def test_all_pages_agree_whatever_is_done(app, teacher, owner, monkeypatch):
    for module in ("game.play", "people.teams"):  # Hypothesis needs the same steps to have the same outcome.
        monkeypatch.setattr(f"anno.services.{module}.SystemRandom", lambda: Random(1))
    lessons = int(os.environ.get("ANNO_TEST_LESSONS", "3" if app.config["ANNO_DATABASE_URL"] else "6"))
    quick = settings(
        max_examples=lessons,
        stateful_step_count=30,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Classroom(app, teacher, owner), settings=quick)
