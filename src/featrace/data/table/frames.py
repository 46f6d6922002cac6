"""Arrays and the columns of a data frame, as raw columns. No frame library is imported."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from featrace.data.table.cells import CELLS_PER_STEP, Cells, as_cell
from featrace.data.table.columns import RawColumn
from featrace.data.table.numbers import stray_cell
from featrace.engine.arrays import Floats
from featrace.messages import InputError, Message

NUMERIC = "fiub"  # dtype kinds


def _is_pandas(values: Any) -> bool:
    """Asked of the type, since pandas is slow to deny an attribute, and slow to iterate."""
    return hasattr(type(values), "iloc")


def frame_labels(frame: Any) -> list[Any]:
    if _is_pandas(frame):
        return list(frame.columns.tolist())
    return list(getattr(frame, "column_names", None) or frame.columns)


def frame_columns(frame: Any) -> list[Any]:
    if hasattr(frame, "items"):  # pandas, where a label may repeat
        return [column for _label, column in frame.items()]
    return [frame[label] for label in frame_labels(frame)]


def frame_numbers(frame: Any) -> Floats | None:
    """A copy of a pandas frame as one matrix, if its columns are all plain numbers."""
    kinds = set(frame.dtypes.tolist()) if _is_pandas(frame) else ()
    if kinds and all(isinstance(kind, np.dtype) and kind.kind in "fiu" for kind in kinds):
        return np.asfortranarray(frame.to_numpy(np.float64, copy=True))
    return None


def raw_column(name: str, series: Any) -> RawColumn:
    """Believe a declared category or date. A message counts the rows from 1."""
    dtype = getattr(series, "dtype", None)
    values = np.asarray(series.to_numpy() if hasattr(series, "to_numpy") else series)
    rows = range(1, len(values) + 1)
    if type(dtype).__name__ in ("CategoricalDtype", "Categorical", "Enum"):
        return RawColumn(name, name, _cells(values), rows, declared="category")
    if values.dtype.kind == "M":
        times = np.where(np.isnat(values), np.nan, values.astype("M8[us]").astype(np.int64))
        return RawColumn(name, name, times, rows, declared="date")
    if values.dtype.kind not in "fiu":
        return RawColumn(name, name, _cells(values), rows)
    numbers = values.astype(np.float64, copy=False)
    if (infinite := np.isinf(numbers)).any():
        position = int(infinite.argmax())
        raise InputError(stray_cell(position + 1, name, str(numbers[position]), "."))
    return RawColumn(name, name, numbers, rows)


def _cells(values: NDArray[Any]) -> Cells:
    cells = Cells()
    for start in range(0, len(values), CELLS_PER_STEP):
        part = values[start : start + CELLS_PER_STEP]
        if part.dtype.kind == "m":  # finer units would become plain integers
            part = part.astype("m8[us]")
        elif part.dtype.kind == "S":
            part = np.array([item.decode("utf-8", "replace") for item in part.tolist()], object)
        items = part.tolist()
        cells.extend(items if set(map(type, items)) == {str} else list(map(as_cell, items)))
    return cells


def as_array(values: Any, argument: str) -> NDArray[Any]:
    if type(values) is np.ndarray:
        array = values
    elif _is_pandas(values):
        array = np.asarray(values.__array__())
    elif hasattr(values, "toarray"):
        raise InputError(
            Message("{name} is sparse. Make it dense with {name}.toarray().", name=argument)
        )
    elif isinstance(values, np.ndarray) and hasattr(values, "mask"):
        array = np.where(values.mask, np.nan, np.asarray(values))
    else:
        try:
            array = np.asarray(values)
        except ValueError:
            raise InputError(
                Message(
                    "The rows of {name} differ in length. Make them all as long.", name=argument
                )
            ) from None
    if array.dtype.kind in "cV":
        raise InputError(
            Message(
                "{name} has the type {kind}. Use real numbers, text or a data frame.",
                name=argument,
                kind=array.dtype,
            )
        )
    return array


def as_matrix(X: Any) -> NDArray[Any]:
    matrix = as_array(X, "X")
    if matrix.ndim == 1:
        return matrix[:, None]
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise InputError(
            Message(
                "X has the shape {shape}. Give it a row for each case and a column for each "
                "feature.",
                shape=matrix.shape,
            )
        )
    return matrix
