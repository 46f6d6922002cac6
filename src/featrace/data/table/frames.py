"""The columns of a data frame, judged as those of a file are. No frame library is imported."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from featrace.data.table.cells import CELLS_PER_STEP, Cells, as_cell
from featrace.data.table.columns import Column
from featrace.data.table.kinds import NOT_A_NUMBER, cell_message, judge_cells, judge_numbers
from featrace.data.table.marks import own_mark
from featrace.jobs import finish
from featrace.messages import InputError


def frame_columns(frame: Any) -> tuple[list[Any] | None, list[Any]]:
    """A frame's titles, or None where it only counts its columns, and the columns themselves."""
    titles = list(getattr(frame, "column_names", None) or frame.columns)
    if hasattr(frame, "items"):  # pandas, where a title may repeat
        series = [column for _title, column in frame.items()]
    else:
        series = [frame[title] for title in titles]
    counted = all(isinstance(title, int) and title == place for place, title in enumerate(titles))
    return None if counted else titles, series


def judge_series(name: str, series: Any) -> Column:
    """Judge one column. A message counts its rows from 1."""
    dtype = getattr(series, "dtype", None)
    values = np.asarray(series.to_numpy() if hasattr(series, "to_numpy") else series)
    if values.dtype.kind in "fiu":
        numbers = values.astype(np.float64, copy=False)
        refuse_infinity(name, numbers)
        column = judge_numbers(name, name, numbers)
    else:
        cells = _cells(values)
        rows = range(1, len(values) + 1)
        column = finish(judge_cells(name, name, cells, own_mark(cells) or ".", rows))
    is_declared = type(dtype).__name__ in ("CategoricalDtype", "Categorical", "Enum")
    if is_declared and column.can_be_category and not column.mostly_empty:
        return replace(column, kind="category", why=None, text=column.as_levels())
    return column


def refuse_infinity(name: str, values: NDArray[np.float64]) -> None:
    infinite = np.isinf(values)
    if infinite.any():
        position = int(infinite.argmax())
        raise InputError(cell_message(NOT_A_NUMBER, position + 1, name, str(values[position]))())


def _cells(values: NDArray[Any]) -> Cells:
    cells = Cells()
    for start in range(0, len(values), CELLS_PER_STEP):
        part = values[start : start + CELLS_PER_STEP]
        if part.dtype.kind in "mM":  # finer units would become plain integers
            part = part.astype(f"{part.dtype.kind}8[us]")
        elif part.dtype.kind == "S":
            part = np.array([item.decode("utf-8", "replace") for item in part.tolist()], object)
        cells.extend(list(map(as_cell, part.tolist())))
    return cells
