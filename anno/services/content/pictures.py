"""Cards' pictures, named by their content."""

import hashlib

from anno.models import Picture, db
from anno.services.access import found
from anno.services.transactions import transaction


def keep(data: bytes) -> str:
    """Only for a picture that has been cleaned."""
    name = f"{hashlib.sha256(data).hexdigest()[:32]}.webp"
    with transaction():
        db.session.merge(Picture(name=name, data=data))
    return name


def read(name: str) -> bytes:
    return found(db.session.get(Picture, name)).data
