"""What a text file and a workbook both give to the rest of the reader."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from featrace.data.table.cells import Row
from featrace.messages import Message


class Source(NamedTuple):
    rows: Iterator[Row]  # without the blank ones
    progress: Callable[[], float]
    separator: str = ""  # none in a workbook, where a cell cannot slip into the wrong column
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    notes: tuple[Message, ...] = ()
