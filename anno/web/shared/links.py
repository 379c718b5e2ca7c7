"""The links that pupils are given."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from flask import current_app
from itsdangerous import Signer

from anno.services.addresses import phone_addresses


@dataclass(frozen=True)
class Entrance:
    code: str
    address: str  # Empty if this computer is on no network.
    others: list[str]

    @property
    def typed(self) -> str:
        return self.address.removeprefix("http://").removeprefix("https://")

    @property
    def link(self) -> str:
        return f"{self.address}/j/{self.code}?s={seal(self.code)}"

    @property
    def reachable(self) -> bool:
        return urlsplit(self.address).hostname not in (None, "localhost", "127.0.0.1", "::1")


def entrance(code: str | None, preferred: str = "") -> Entrance:
    first, *others = sorted(phone_addresses(), key=lambda address: address != preferred) or [""]
    return Entrance(code or "", first, others)


def seal(code: str) -> str:
    """Shows that a link was given out and not guessed."""
    return Signer(current_app.config["SECRET_KEY"], "join").get_signature(code).decode()[:8]
