"""The compound file ([MS-CFB]) around an old Excel workbook: a small file system of chained sectors."""

import struct
from collections.abc import Iterator

from anno.formats.unpacking.archives import damaged

_ENTRY_SIZE = 128
_SMALL_SECTOR_SIZE = 64
_SMALL_STREAM_LIMIT = 4096  # A shorter stream lies in small sectors, inside the first entry's stream.
_MOST_LISTS = 8  # Of the table's sectors. Enough for a file of the largest size.


def workbook_stream(data: bytes) -> bytes:
    """The workbook's records. A damaged file may also raise a struct.error or an IndexError."""
    file = _CompoundFile(data)
    for at in range(0, len(file.entries), _ENTRY_SIZE):
        if file.name_at(at).lower() in ("workbook", "book"):
            return file.stream_at(at)
    raise damaged()


class _CompoundFile:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.sector_size = 4096 if data[30] == 12 else 512
        directory, _, _, self.small_table_start, _, next_list, _ = struct.unpack_from("<7i", data, 48)
        self.table = self._read_table(next_list)
        self.entries = self._read(directory)

    def name_at(self, entry: int) -> str:
        padded = self.entries[entry : entry + 64].decode("utf-16-le", "replace")
        return padded.partition("\0")[0]

    def stream_at(self, entry: int) -> bytes:
        first, length = struct.unpack_from("<iI", self.entries, entry + 116)
        stream = self._read(first) if length >= _SMALL_STREAM_LIMIT else self._read_small(first)
        return stream[:length]

    def _read_table(self, next_list: int) -> list[int]:
        """For each sector, the one that follows it."""
        sectors = _numbers(self.data[76:512])
        for _ in range(_MOST_LISTS):
            if next_list > 0:
                *listed, next_list = _numbers(self._sector(next_list)) or [-1]
                sectors += listed
        return _numbers(b"".join(self._sector(number) for number in sectors if number >= 0))

    def _sector(self, number: int) -> bytes:
        start = (number + 1) * self.sector_size
        return self.data[start : start + self.sector_size]

    def _read(self, first: int) -> bytes:
        chain = _chain(first, self.table, most=len(self.data) // self.sector_size + 1)
        return b"".join(map(self._sector, chain))

    def _read_small(self, first: int) -> bytes:
        (container_start,) = struct.unpack_from("<i", self.entries, 116)
        container = self._read(container_start)
        table = _numbers(self._read(self.small_table_start))
        chain = _chain(first, table, most=_SMALL_STREAM_LIMIT // _SMALL_SECTOR_SIZE)
        starts = (number * _SMALL_SECTOR_SIZE for number in chain)
        return b"".join(container[start : start + _SMALL_SECTOR_SIZE] for start in starts)


def _numbers(block: bytes) -> list[int]:
    return list(struct.unpack_from(f"<{len(block) // 4}i", block))


def _chain(number: int, table: list[int], most: int) -> Iterator[int]:
    for _ in range(most):  # A damaged chain may loop.
        if number < 0:
            return
        yield number
        number = table[number]
