"""What a text file and a workbook both give to the rest of the reader."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from featrace.data.table.cells import Row
from featrace.messages import Message


class Source(NamedTuple):
    rows: Iterator[Row | None]  # None for one that is blank or skipped, which still takes time
    progress: Callable[[], float]
    separator: str = ""  # none in a workbook, where a cell cannot slip into the wrong column
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    notes: Sequence[Message] = ()  # complete once the rows have been read
