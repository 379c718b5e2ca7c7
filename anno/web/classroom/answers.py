"""Drafts and moves as a screen sends them, whether it is a pupil's or the teacher's."""

from typing import Annotated

import msgspec
from flask import abort, jsonify, request
from werkzeug import Response
from wtforms import BooleanField

from anno.models.base import LARGEST_ID
from anno.rules.answers import Answer
from anno.rules.game import Move
from anno.services.game import drafts
from anno.services.game.serializing import load_answer
from anno.web.shared.forms import Form, number, text
from anno.web.shared.languages import say

Count = Annotated[int, msgspec.Meta(ge=0, le=LARGEST_ID)]
Word = Annotated[str, msgspec.Meta(pattern=r"^[\w-]{1,40}$")]
_UNREADABLE = (msgspec.DecodeError, RecursionError)  # The second for brackets within brackets, thousands deep.


class SentDraft(msgspec.Struct):
    round: Count
    slot: Word
    answer: Answer
    writer: Word
    serial: Count
    version: Count
    seat: Count
    done: bool = False
    edited: list[Count] | None = None  # The cards that were touched since the last save.


class MoveForm(Form):
    revision = number()
    kind = text()
    value = number(required=False)
    answer = text()
    confirmed = BooleanField()

    def move(self, seat: int | None) -> Move:
        try:
            return Move(self.kind.data, seat, self.value.data, load_answer(self.answer.data or "{}"))
        except _UNREADABLE:
            abort(400)


def sent_draft() -> SentDraft:
    try:
        return msgspec.json.decode(request.get_data(), type=SentDraft)
    except _UNREADABLE:
        abort(400)


def save(lesson_id: int, sent: SentDraft, pupil_id: int | None) -> tuple[Response, int]:
    """A refusal for being overtaken carries the newer draft, so that the page can make its own move on top of it."""
    place = drafts.Place(lesson_id, sent.round, sent.slot, sent.seat)
    writer = drafts.Writer(sent.writer, sent.serial, sent.version, pupil_id)
    try:
        version = drafts.save(place, sent.answer, sent.done, writer, sent.edited)
    except drafts.Overtaken as newer:
        return jsonify(version=newer.version, answer=msgspec.to_builtins(newer.answer), message=say(newer.message)), 409
    return jsonify(version=version), 200
