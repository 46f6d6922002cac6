"""The target: which column is likeliest, and whether it holds amounts or two classes."""

import re

import numpy as np

from featrace.data.dataset import EMPTY
from featrace.data.table.cells import shown
from featrace.data.table.columns import Column, Table
from featrace.data.table.identifiers import are_years
from featrace.data.table.levels import distinct_numbers, number_label
from featrace.engine.arrays import Floats
from featrace.messages import InputError, Message

_TARGET_NAMES = frozenset(
    {"y", "target", "response", "outcome", "label", "class", "objetivo", "respuesta"}
)
_DENIAL = re.compile(rf"(?i)n|nein|nee|nej|nie|ne|ei|нет|(?:no[nt]?|none)\b.*|{re.escape(EMPTY)}")


def suggest_target(table: Table) -> str:
    """A column that is named like a target, or else the last one that measures something."""
    usable = [c for c in table.columns if c.kind in ("number", "faulty") or _has_two_labels(c)]
    usable = usable or [column for column in table.columns if column.values is not None]
    if not usable:
        raise InputError(
            Message("The table has no column of numbers, or of two values. Add one as the target.")
        )
    return max(reversed(usable), key=_merit).name


def _has_two_labels(column: Column) -> bool:
    return column.text is not None and column.kind == "category" and column.levels == 2


def _merit(column: Column) -> tuple[bool, bool, bool]:
    years = column.values is not None and are_years(column.values[:100])
    named = column.name.casefold() in _TARGET_NAMES
    return named, 2 * column.missing < column.rows, not (years or column.levels == 2)


def target_numbers(column: Column) -> tuple[Floats, tuple[str, str] | None]:
    """(row,) with NaN in the gaps; and for two labels, those that 0 and 1 stand for."""
    levels = column.text
    if column.values is not None or levels is None or len(levels.labels) > 2:
        return column.as_numbers(), None
    # As in R, the event is the later label in the alphabet, unless that one is the denial.
    order = sorted(levels.labels, key=lambda label: not _DENIAL.fullmatch(label))
    numbers = np.array([*map(order.index, levels.labels), np.nan])
    return numbers[levels.codes], (order[0], order[-1])


def with_classes(
    y: Floats, labels: tuple[str, str] | None, name: str, family: str | None
) -> tuple[Floats, tuple[str, str] | None]:
    """The target as it races, and its two classes if the model is logistic."""
    if family == "linear":
        return y, None
    distinct = None if len(set(y[:8].tolist())) > 2 else distinct_numbers(y, 2)
    if distinct is None and family == "logistic":
        raise InputError(
            Message(
                'A logistic model needs a target with just two different values, and "{name}" has '
                "more. Choose another target, or a linear model.",
                name=shown(name),
            )
        )
    if distinct is None or len(distinct) < 2:
        return y, None
    other, event = distinct
    return (y == event).astype(np.float64), labels or (number_label(other), number_label(event))
