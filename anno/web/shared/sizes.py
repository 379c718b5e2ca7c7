"""How large a request may be. It is judged by its headers, before its body is read."""

from wsgiref.types import WSGIEnvironment

from flask import Flask, abort, current_app, request
from flask_babel import gettext
from sqlalchemy.exc import SQLAlchemyError

from anno.formats.limits import MAX_FORM, MAX_REQUEST
from anno.web.shared.guards import is_teacher_at_work


def install(app: Flask) -> None:
    def for_gateway(environ: WSGIEnvironment) -> int:
        with app.request_context(environ):
            try:
                return _largest_body()
            except SQLAlchemyError:  # The request itself will meet this again, and say so.
                return MAX_REQUEST

    app.extensions["anno.largest_body"] = for_gateway
    app.before_request(_refuse_too_large)


def limit_in_words() -> str:
    largest = _largest_body()
    if largest == MAX_REQUEST:
        return str(
            gettext("That is too large: the limit is 64 kB, or 50 MB for a file from a teacher who is signed in.")
        )
    if largest == MAX_FORM:
        return str(gettext("That is too large: the limit is 1 MB, or 50 MB for a file."))
    return str(gettext("That is too large: the limit is 50 MB."))


def _largest_body() -> int:
    if not is_teacher_at_work():
        return MAX_REQUEST
    if request.mimetype != "multipart/form-data":
        return MAX_FORM
    return int(current_app.config["MAX_CONTENT_LENGTH"])


def _refuse_too_large() -> None:
    size = request.content_length or 0
    if size > MAX_REQUEST and size > _largest_body():  # The first test spares a draft the query for a teacher.
        abort(413)
