"""A table as it was read, before the user chooses anything."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from featrace.data.table.cells import Sentence
from featrace.data.table.levels import Levels, distinct_numbers, number_levels
from featrace.data.table.limits import Limits
from featrace.messages import InputError


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    name: str
    kind: Literal["number", "category", "aside", "faulty"]
    rows: int
    missing: int
    preview: tuple[str, ...] = ()
    values: NDArray[np.float64] | None = None  # (row,) NaN where empty; None unless all numbers
    text: Levels | None = None  # None for numbers, and for text with too many levels
    why: Sentence | None = None  # it is set aside or faulty
    not_numbers: Sentence | None = None  # names the first cell that is no number
    can_return: bool = False

    @property
    def reason(self) -> str:
        return self.why() if self.why else ""

    @property
    def mostly_empty(self) -> bool:
        return 2 * self.missing > self.rows

    @property
    def levels(self) -> int:
        """How many levels it has as a category; 0 where there are too many to count."""
        return len(self.text.labels) if self.text else len(self._distinct)

    @property
    def can_be_category(self) -> bool:
        """Its values differ, and at least one repeats."""
        return 2 <= self.levels < self.rows - self.missing

    def as_numbers(self) -> NDArray[np.float64]:
        if self.values is None:
            raise InputError(self.not_numbers() if self.not_numbers else self.reason)
        return self.values

    def as_levels(self) -> Levels | None:
        if not self.can_be_category:
            return None
        return self.text if self.values is None else number_levels(self.values, self._distinct)

    @cached_property
    def _distinct(self) -> list[float]:
        return [] if self.values is None else distinct_numbers(self.values) or []

    def __repr__(self) -> str:
        return f"<Column {self.name!r}: {self.kind}>"


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    columns: tuple[Column, ...]
    rows: int
    limits: Limits
    sheets: tuple[str, ...] = ()
    sheet: str = ""  # the one that was read
    remarks: tuple[Sentence, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def notes(self) -> tuple[str, ...]:
        """What the reader skipped or assumed."""
        return tuple(remark() for remark in self.remarks)

    def __repr__(self) -> str:
        return f"<Table: {self.rows} rows, {len(self.columns)} columns>"
