"""The moves that release 0d73b3c logged can still be undone."""

import shutil

from anno.commands.opening import opened
from anno.models import Lesson, db
from anno.services.game import play, undoing
from anno.services.game.rounds import rounds_of
from tests.released.test_released import EXPECTED, RELEASE


def test_every_open_lesson_can_be_undone_back_to_its_lobby(tmp_path):
    shutil.copytree(RELEASE / "data", tmp_path / "data")
    with opened(tmp_path / "data", ANNO_DATABASE_URL=None, TESTING=True):
        for lesson_id in EXPECTED["open"].values():
            lesson = db.session.get_one(Lesson, lesson_id)
            while undoing.last(lesson):
                play.undo(lesson, lesson.revision, confirmed=True)
            assert (lesson.stage, {round.status for round in rounds_of(lesson)}) == ("lobby", {"planned"})
