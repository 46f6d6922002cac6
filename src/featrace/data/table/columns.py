"""A table as it was read, before the user chooses anything."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from featrace.data.dataset import CellFormat
from featrace.data.table.cells import Cells
from featrace.data.table.levels import Levels, distinct_numbers, number_levels
from featrace.data.table.limits import Limits
from featrace.data.table.questions import Question
from featrace.engine.arrays import Floats, Ints
from featrace.messages import InputError, Message


class RawColumn(NamedTuple):
    """A column as its source gave it. It is kept, since a choice can change how it is read."""

    name: str
    title: str  # as the source has it, perhaps empty
    content: Cells | Floats  # text, or numbers with NaN in the gaps
    row_numbers: Sequence[int]
    decimal: str = "."
    unit: str = ""
    declared: Literal["number", "category", "date"] | None = None  # by an array or a data frame


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    raw: RawColumn
    kind: Literal["number", "category", "aside", "faulty"]
    missing: int
    preview: tuple[str, ...] = ()
    values: Floats | None = None  # (row,) NaN where empty; None unless all are numbers
    partial_values: Floats | None = None  # of a faulty column: infinite where no number is
    text: Levels | None = None  # None for numbers, and for text with too many levels
    reason: Message | None = None  # why it is set aside or faulty
    not_numbers: Message | None = None  # names the first cell that is no number
    can_return: bool = False
    holds: Literal["ids", "dates"] | None = None
    note: Question | None = None  # what was assumed of its cells
    format: CellFormat = field(default_factory=CellFormat)

    @property
    def name(self) -> str:
        return self.raw.name

    @property
    def rows(self) -> int:
        return len(self.raw.row_numbers)

    @property
    def levels(self) -> int:
        """How many levels it has as a category; 0 where there are too many to count."""
        return len(self.text.labels) if self.text else len(self._distinct)

    @property
    def can_be_category(self) -> bool:
        """Its values differ, and at least one repeats."""
        return 2 <= self.levels < self.rows - self.missing

    @property
    def can_be_group(self) -> bool:
        if self.levels:
            return self.can_be_category
        return self.kind == "aside" and self.missing < self.rows

    @property
    def can_be_time(self) -> bool:
        return self.levels != 1 and (self.holds == "dates" or self.kind == "number")

    def as_numbers(self) -> Floats:
        if self.values is None:
            raise InputError(self.not_numbers or self.reason)
        return self.values

    def as_levels(self) -> Levels | None:
        if self.text or self.values is None or not self._distinct:
            return self.text
        return number_levels(self.values, self._distinct)

    @cached_property
    def _distinct(self) -> list[float]:
        return [] if self.values is None else distinct_numbers(self.values) or []

    def __repr__(self) -> str:
        return f"<Column {self.name!r}: {self.kind}>"


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    columns: tuple[Column, ...]
    row_numbers: Ints  # (row,) as a spreadsheet shows them
    limits: Limits
    source: str = ""
    sheets: tuple[str, ...] = ()
    sheet: str = ""  # the one that was read
    notes: tuple[Message, ...] = ()  # what the reader skipped or assumed

    @property
    def rows(self) -> int:
        return len(self.row_numbers)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def __repr__(self) -> str:
        return f"<Table: {self.rows} rows, {len(self.columns)} columns>"
