"""One page of a long list."""

from dataclasses import dataclass
from math import ceil
from urllib.parse import urlencode

from flask import request


@dataclass(frozen=True)
class Page:
    number: int
    size: int
    total: int

    @classmethod
    def asked(cls, size: int, total: int, number: int | None = None) -> "Page":
        """A page that does not exist gives the nearest one that does."""
        number = request.values.get("page", 1, int) if number is None else number
        return cls(max(1, min(number, ceil(total / size))), size, total)

    @property
    def last(self) -> int:
        return max(1, ceil(self.total / self.size))

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size

    @property
    def part(self) -> slice:
        return slice(self.start, self.start + self.size)

    def query(self, number: int) -> str:
        return "?" + urlencode(request.args.to_dict() | {"page": number})
