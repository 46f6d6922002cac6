"""CSV that a spreadsheet opens as text and numbers, and never as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from featrace.data.dataset import Dataset

ROWS_FILE = "featrace-rows.csv"
BLOCK_ROWS = 5000
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


def cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def rows_csv(dataset: Dataset) -> Iterator[str]:
    """The exact rows that were raced, the target last, a block at a time."""
    yield as_csv([map(cell, (*dataset.names, dataset.target))])
    for start in range(0, len(dataset.y), BLOCK_ROWS):
        rows, columns = slice(start, start + BLOCK_ROWS), []
        for feature, name in enumerate(dataset.names):
            cells = dataset.cells(feature, rows).tolist()
            labels = [cell(level) for level in dataset.levels.get(name, ())]
            columns.append([labels[int(place)] for place in cells] if labels else _digits(cells))
        columns.append(_digits(dataset.y[rows].tolist()))
        yield as_csv(zip(*columns, strict=True))


def _digits(numbers: list[float]) -> list[str]:
    return [repr(number).removesuffix(".0") for number in numbers]


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
