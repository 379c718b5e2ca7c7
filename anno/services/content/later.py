"""A sequence that is worked out when it is first looked into, so that a shelf of packs costs nothing to pass along."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

Item = TypeVar("Item")


class Later(Sequence[Item]):
    def __init__(self, make: Callable[[], Iterable[Item]], count: int | None = None) -> None:
        self._make = make
        self.known_count = count

    @cached_property
    def _items(self) -> tuple[Item, ...]:
        return tuple(self._make())

    def __getitem__(self, where: Any) -> Any:
        return self._items[where]

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items) if self.known_count is None else self.known_count

    def __add__(self, more: Iterable[Item]) -> tuple[Item, ...]:
        return (*self, *more)


def changed(
    items: Sequence[Item], change: Callable[[Sequence[Item]], Iterable[Item]]
) -> tuple[Item, ...] | Later[Item]:
    """Later if they are, and else now. The change must keep their number."""
    return Later(lambda: change(items), items.known_count) if isinstance(items, Later) else tuple(change(items))
