"""New rows as they come, read as a data set's own rows were, so that a model can predict them."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from featrace.data.dataset import EMPTY, CellFormat, Dataset
from featrace.data.table.arrays import column_names
from featrace.data.table.cells import Cells, is_missing, shown, tidy
from featrace.data.table.decimal_marks import own_mark
from featrace.data.table.design_matrix import write_feature
from featrace.data.table.frames import as_array, as_matrix, frame_columns, raw_column
from featrace.data.table.levels import level_key, number_label
from featrace.data.table.names import quoted_list
from featrace.data.table.number_formats import parse_number
from featrace.data.table.numbers import NumberReader, stray_cell, without_codes
from featrace.engine.arrays import Floats
from featrace.jobs import finish
from featrace.messages import InputError, Message


def encode(dataset: Dataset, X: Any, features: Collection[str] | None = None) -> Floats:
    """(row, column), laid out as `dataset.X`. Only `features` are read, and the rest are 0.

    A gap in a feature that had none in the race gives NaN.
    """
    rows, given = _columns(dataset, X)
    needed = [name for name in dataset.names if features is None or name in features]
    if absent := [name for name in needed if name not in given]:
        raise InputError(
            Message("The model needs {names}, which the new rows lack.", names=quoted_list(absent))
        )
    matrix = np.zeros((rows, dataset.X.shape[1]))
    start = 0
    for name, width in zip(dataset.names, dataset.widths, strict=True):
        if name in needed and rows:
            content = raw_column(name, given[name]).content
            form, levels = dataset.formats.get(name, CellFormat()), dataset.levels.get(name, ())
            cells = (
                _places(name, content, form, levels) if levels else _numbers(name, content, form)
            )
            write_feature(matrix[:, start:], cells, len(levels), dataset.filled.get(name))
            if levels:
                matrix[np.isnan(cells), start : start + width] = np.nan
        start += width
    return matrix


def _columns(dataset: Dataset, X: Any) -> tuple[int, dict[str, Any]]:
    """The number of rows, and the columns by name. Those without names go by their places."""
    if isinstance(X, Mapping):
        return _mapped({str(name): as_array(values, str(name)) for name, values in X.items()})
    if hasattr(X, "columns"):
        series, names = frame_columns(X), column_names(X)
        counted = names == column_names(np.empty((0, len(names))))
        if not counted or not set(names).isdisjoint(dataset.names):
            return len(X), dict(zip(names, series, strict=True))
    elif hasattr(X, "to_dict") and not set(map(str, X.to_dict())).isdisjoint(dataset.names):
        return _columns(dataset, X.to_dict())  # one row of a frame
    else:
        X = as_array(X, "X")
        X = as_matrix(X[None] if X.ndim == 1 and len(dataset.given_names) > 1 else X)
        series = list(X.T)
    for names in (dataset.given_names, dataset.names):
        if len(series) == len(names):
            return len(X), dict(zip(names, series, strict=True))
    raise InputError(
        Message(
            "The new rows have {count} columns without names, and the race was given {given}. "
            "Give the same columns in the same order, or name them.",
            count=len(series),
            given=len(dataset.given_names),
        )
    )


def _mapped(columns: dict[str, Any]) -> tuple[int, dict[str, Any]]:
    """A single value stands for every row."""
    shapes = {values.shape for values in columns.values() if values.ndim} or {(1,)}
    if len(shapes) > 1 or len(shape := shapes.pop()) > 1:
        raise InputError(Message("The new columns differ in length. Make them all as long."))
    return shape[0], {name: np.broadcast_to(values, shape) for name, values in columns.items()}


def _numbers(name: str, content: Cells | Floats, form: CellFormat) -> Floats:
    if not isinstance(content, Cells):
        return without_codes(content, form.missing_codes)
    cells = finish(content.without(form.missing_words))
    decimal = own_mark(cells) or form.decimal
    # Without its unit, a new number is taken to be in that of the race.
    bare = all((parse_number(cell, decimal) or (0, ""))[1] == "" for cell in cells.sample())
    values = finish(NumberReader(decimal, "" if bare else form.unit).read(cells))
    if np.isinf(values).any():
        position = int(np.isinf(values).argmax())
        raise InputError(stray_cell(position + 1, name, cells[position], decimal))
    return without_codes(values, form.missing_codes)


def _places(
    name: str, content: Cells | Floats, form: CellFormat, levels: tuple[str, ...]
) -> Floats:
    """(row,) each cell's place among the levels."""
    if isinstance(content, Cells):
        cells = list(finish(content.without(form.missing_words)))
    else:
        cells = [number_label(value) if value == value else "" for value in content.tolist()]
    exact = {label: place for place, label in enumerate(levels)}
    alike: dict[object, int | None] = {}
    for label, place in exact.items():
        key = _likeness(label, form)
        alike[key] = None if key in alike else place  # "aa" could be "AA" or "Aa"
    places: dict[str, float] = {}
    for cell in dict.fromkeys(cells):
        text = tidy(cell)
        key = _likeness(text, form)
        if (found := exact.get(text, alike.get(key))) is not None:
            places[cell] = found
        elif is_missing(text) or key in form.missing_codes:
            places[cell] = exact.get(EMPTY, np.nan)
        else:
            raise _unseen(cells.index(cell) + 1, name, text, levels)
    return np.array([places[cell] for cell in cells], np.float64)


def _likeness(text: str, form: CellFormat) -> object:
    """4, "4.0" and "004" are one level, and so are "Male" and "male"."""
    number = parse_number(text, ".") or parse_number(text, form.decimal)
    if number and number.unit in ("", form.unit):
        return number.value
    return text if form.exact else level_key(text)


def _unseen(row: int, name: str, cell: str, levels: tuple[str, ...]) -> InputError:
    return InputError(
        Message(
            'Row {row}, column "{name}": the model has never seen "{cell}". Use one of {levels}.',
            row=row,
            name=shown(name),
            cell=shown(cell),
            levels=quoted_list(levels),
        )
    )
