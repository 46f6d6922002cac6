"""Rows that are ready to race, wherever they came from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from featrace.messages import InputError, Message

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

FEWEST_ROWS = 3


def too_few_rows(count: int) -> InputError:
    return InputError(
        Message("The table has too few rows to race ({count}). Add more.", count=count)
    )


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Numeric columns and a target, with what a report must say about their origin."""

    X: NDArray[np.float64]  # (row, column); a text feature has a 0/1 column for each later level
    y: NDArray[np.float64]  # (row,)
    names: tuple[str, ...]  # one for each feature, in the order of the columns
    target: str
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the baseline first
    classes: tuple[str, str] | None = None  # of a yes-or-no target: what y = 0 and y = 1 stand for
    truth: tuple[str, ...] | None = None  # known only for a simulated sample
    rows_dropped: int = 0
    missing: Mapping[str, int] = field(default_factory=dict)  # empty cells in each used column
    set_aside: Mapping[str, str] = field(default_factory=dict)  # column: reason
    kept_rows: NDArray[np.intp] | None = None  # positions of the rows used; None when all are

    @property
    def family(self) -> str:
        """The kind of model that predicts the target."""
        return "linear" if self.classes is None else "logistic"

    @property
    def widths(self) -> tuple[int, ...]:
        """How many columns of X each feature has."""
        return tuple(len(self.levels[n]) - 1 if n in self.levels else 1 for n in self.names)

    @property
    def owners(self) -> list[str]:
        """The feature of each column of X."""
        return [n for n, width in zip(self.names, self.widths, strict=True) for _ in range(width)]

    @property
    def precedence(self) -> list[int]:
        """The features, coarsest first and then by name, which column order cannot change.

        So where a fold lacks one of a region's cities, it is the region that predicts it.
        """
        keys = list(zip(self.widths, self.names, strict=True))
        return sorted(range(len(keys)), key=keys.__getitem__)

    @property
    def column_names(self) -> tuple[str, ...]:
        """A different name for each column of X: `feature`, or `feature=level`."""
        columns: list[str] = []
        taken = set(self.names)
        for name in self.names:
            if name not in self.levels:
                columns.append(name)
            for level in self.levels.get(name, ())[1:]:
                dummy = f"{name}={level}"
                while dummy in taken:
                    dummy += "′"
                taken.add(dummy)
                columns.append(dummy)
        return tuple(columns)

    def cells(self, feature: int, rows: slice) -> NDArray[np.float64]:
        """A feature's numbers or, for a text feature, the place of each row's level in `levels`."""
        widths = self.widths
        first = sum(widths[:feature])
        return self.X[rows, first : first + widths[feature]] @ range(1, widths[feature] + 1)

    def __repr__(self) -> str:
        return f"<Dataset: {self.target!r} from {len(self.names)} features, {len(self.y)} rows>"
