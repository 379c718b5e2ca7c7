"""The tables, one file a subject."""

from anno.models.base import Base, db
from anno.models.courses import Assignment, Course, CourseShare, Device, PendingList, Pupil, Team
from anno.models.errata import Erratum
from anno.models.lessons import Lesson, Phone, Presence, Seat, Visit
from anno.models.objects import Objects, by_key, get, write_changes
from anno.models.packs import Pack, PackShare, PendingImport, PendingPicture, Picture, Series, StoredCard
from anno.models.prepared import Prepared
from anno.models.results import Knowledge, Member, OwedMembers, OwedResults, PlayedCard, Result, Total
from anno.models.rounds import Call, Draft, Hint, LoggedMove, Round
from anno.models.teachers import Attempt, Invitation, Setting, SignOut, Teacher

__all__ = [
    "Assignment",
    "Attempt",
    "Base",
    "Call",
    "Course",
    "CourseShare",
    "Device",
    "Draft",
    "Erratum",
    "Hint",
    "Invitation",
    "Knowledge",
    "Lesson",
    "LoggedMove",
    "Member",
    "Objects",
    "OwedMembers",
    "OwedResults",
    "Pack",
    "PackShare",
    "PendingImport",
    "PendingList",
    "PendingPicture",
    "Phone",
    "Picture",
    "PlayedCard",
    "Prepared",
    "Presence",
    "Pupil",
    "Result",
    "Round",
    "Seat",
    "Series",
    "Setting",
    "SignOut",
    "StoredCard",
    "Teacher",
    "Team",
    "Total",
    "Visit",
    "by_key",
    "db",
    "get",
    "write_changes",
]
