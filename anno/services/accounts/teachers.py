"""Accounts: the first teacher, invitations, signing in, passwords."""

import secrets
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import bindparam, delete, exists, select
from sqlalchemy.exc import IntegrityError
from werkzeug.security import check_password_hash, generate_password_hash

from anno.models import Attempt, Course, Invitation, Lesson, Objects, Setting, SignOut, Teacher, db
from anno.models.base import now
from anno.models.lessons import PLAN
from anno.rules.messages import Refusal
from anno.services.access import found, teaches
from anno.services.accounts.throttling import WrongGuess, guarded
from anno.services.names import digest, name_key, tidy
from anno.services.transactions import Notice, announce, transaction

SHORTEST_PASSWORD = 8
INVITATION_LASTS = timedelta(days=14)


def secret_key() -> str:
    """Made at the first start, and kept in the database so that every host of a school signs alike."""
    if stored := db.session.get(Setting, "secret"):
        return stored.value
    try:
        with transaction():
            if not db.session.get(Setting, "secret"):
                db.session.add(Setting(name="secret", value=secrets.token_hex(32)))
    except IntegrityError:  # Another host was quicker.
        pass
    return db.session.get_one(Setting, "secret").value


def first_teacher() -> Teacher | None:
    return db.session.scalar(select(Teacher).where(Teacher.first))


def needs_setup() -> bool:
    """`anno demo` may have made a first teacher, who has no password until the first-run link is used."""
    first = first_teacher()
    return first is None or not first.password_hash


@transaction()
def placeholder() -> Teacher:
    """The first teacher, made without a password if there is none yet."""
    teacher = first_teacher() or Teacher(name="", name_key="", password_hash="", token=_token(), first=True)
    db.session.add(teacher)
    return teacher


@transaction()
def invite() -> str:
    """A token for a link that makes one account."""
    db.session.execute(delete(Invitation).where(Invitation.created < now() - INVITATION_LASTS))
    token = _token()
    db.session.add(Invitation(token=token))
    return token


def invitation(token: str) -> Invitation:
    fresh = select(Invitation).where(Invitation.token == token, Invitation.created > now() - INVITATION_LASTS)
    return found(db.session.scalar(fresh.with_for_update()))


def open_invitations() -> Sequence[Invitation]:
    fresh = select(Invitation).where(Invitation.created > now() - INVITATION_LASTS)
    return db.session.scalars(fresh.order_by(Invitation.created.desc())).all()


@transaction()
def take_back(token: str) -> None:
    db.session.execute(delete(Invitation).filter_by(token=token))


def accept(token: str, name: str, password: str) -> Teacher:
    name = tidy(name)
    password_hash = _hash(password)
    with transaction():
        db.session.delete(invitation(token))
        if named(name):
            raise Refusal("Another teacher has that name. Add an initial or a surname.")
        if needs_setup():
            teacher = placeholder()
            db.session.flush()
            db.session.execute(delete(Invitation))  # Each start printed a first-run link; one is enough.
        else:
            teacher = Teacher(token=_token())
        teacher.name = name
        teacher.name_key = name_key(name)
        teacher.password_hash = password_hash
        db.session.add(teacher)
    return teacher


def named(name: str) -> Teacher | None:
    return db.session.scalar(select(Teacher).where(Teacher.name_key == name_key(name), Teacher.password_hash != ""))


def colleague(name: str, of: Teacher) -> Teacher:
    teacher = named(name)
    if teacher is None or teacher.id == of.id:
        raise Refusal("No other teacher is called “%(name)s” here. Invite them from your account page.", name=name)
    return teacher


def colleagues(of: Teacher) -> list[str]:
    return list(db.session.scalars(select(Teacher.name).where(Teacher.id != of.id).order_by(Teacher.name_key)))


_SIGNED_OUT = exists().where(SignOut.bearer == bindparam("bearer"))
_WITH_TOKEN = Objects(select(Teacher).where(Teacher.token == bindparam("token"), ~_SIGNED_OUT))


def bearer_of(token: str, sign_in: str) -> str:
    """Names one sign-in of one teacher, without giving their token away."""
    return f"{digest(token)}.{sign_in}" if sign_in else digest(token)


def with_token(token: str, sign_in: str = "") -> Teacher | None:
    """Nobody, once that sign-in has ended."""
    return _WITH_TOKEN.first(token=token, bearer=bearer_of(token, sign_in))


def sign_in(name: str, password: str, address: str, known: str = "") -> Teacher:
    """A browser that has signed in as this teacher before has its own count, so pupils cannot lock them out.

    `known` lists the digests of the tokens of the teachers who have signed in on it.
    """
    key = _attempts_on(name)
    teacher = named(name)
    if teacher and digest(teacher.token) in known.split():
        limits = {f"{key}known": 10}
    else:
        limits = {f"{key}from:{address}": 10, f"{key}anywhere": 50, f"passwords:{address}": 100}
    with guarded(limits):
        if not teacher or not check_password_hash(teacher.password_hash, password):
            raise WrongGuess("That name and password do not match.")
    return teacher


@transaction()
def sign_out(teacher: Teacher, sign_in: str) -> None:
    """Ends one sign-in and its screens. The teacher's other browsers stay signed in."""
    db.session.merge(SignOut(bearer=bearer_of(teacher.token, sign_in), teacher_id=teacher.id))
    check_screens(teacher)


def check_screens(teacher: Teacher) -> None:
    """After the commit, each projector and console that this teacher may have open must show its ticket again."""
    theirs = select(Lesson.id).join(Course).where(teaches(teacher.id), Lesson.stage != PLAN, ~Lesson.alone)
    for lesson_id in db.session.scalars(theirs):
        announce(Notice(lesson_id, "seating"))


def set_password(teacher: Teacher, password: str) -> None:
    """Signs the teacher out everywhere."""
    password_hash = _hash(password)
    with transaction():
        teacher.password_hash = password_hash
        teacher.token = _token()
        db.session.execute(delete(Attempt).where(Attempt.key.startswith(_attempts_on(teacher.name))))
        db.session.execute(delete(SignOut).filter_by(teacher_id=teacher.id))  # The new token has ended them all.
        check_screens(teacher)


def _attempts_on(name: str) -> str:
    """A digest, so that no name that is typed can spell another count's key, and no mistyped password is stored."""
    return f"password:{digest(name_key(name))}:"


def _hash(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise Refusal("A password needs at least 8 characters.")
    return generate_password_hash(password)


def _token() -> str:
    return secrets.token_urlsafe(18)
