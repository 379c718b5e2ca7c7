"""Which teams the wall names between rounds and at the end."""

from collections.abc import Mapping
from dataclasses import dataclass

_PODIUM_PLACES = 3
_ROWS_BELOW_PODIUM = 12
_ROWS = 40


@dataclass(frozen=True)
class Board:
    podium: dict[int, list[int]]  # The seats, by place.
    rows: dict[int, int]  # The places, by seat.
    unlisted: int  # How many teams there is no room for.

    @classmethod
    def of(cls, places: Mapping[int, int], is_final: bool) -> "Board":
        """
        >>> Board.of({7: 1, 8: 1, 9: 3, 5: 4}, is_final=True)
        Board(podium={1: [7, 8], 3: [9]}, rows={5: 4}, unlisted=0)
        """
        podium: dict[int, list[int]] = {}
        others = []
        for seat, place in places.items():
            if is_final and place <= _PODIUM_PLACES:
                podium.setdefault(place, []).append(seat)
            else:
                others.append((seat, place))
        room = _ROWS_BELOW_PODIUM if is_final else _ROWS
        return cls(podium, rows=dict(others[:room]), unlisted=len(others[room:]))
