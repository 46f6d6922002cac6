"""CSV that a spreadsheet opens as text and numbers, and never as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from featrace.data.dataset import Dataset
from featrace.engine.arrays import Floats

BLOCK_CELLS = 10_000  # which the page writes between two frames
FEWEST_BLOCK_ROWS = 100
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


def cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def titles(dataset: Dataset) -> list[str]:
    """The features and the target, after a column that numbers the related rows, if any are."""
    names = [*dataset.names, dataset.target]
    if related := dataset.related:
        # A title that ends in "id" is not taken for a feature if these rows are raced again.
        title = "time_id" if related.kind == "time" else "group_id"
        while title in names:
            title = f"fold_{title}"
        names.insert(0, title)
    return list(map(cell, names))


def block_rows(dataset: Dataset) -> int:
    return max(FEWEST_BLOCK_ROWS, BLOCK_CELLS // (dataset.X.shape[1] + 1))


def rows_csv(dataset: Dataset) -> Iterator[str]:
    """The exact rows that were raced, the target last: the titles, then a block at a time."""
    yield as_csv([titles(dataset)])
    labels = [list(map(cell, dataset.levels.get(name, ()))) for name in dataset.names]
    classes, step = list(map(cell, dataset.classes or ())), block_rows(dataset)
    for start in range(0, len(dataset.y), step):
        rows = slice(start, start + step)
        columns = [dataset.related.codes[rows].tolist()] if dataset.related else []
        for feature, levels in enumerate(labels):
            columns.append(_texts(dataset.cells(feature, rows, gaps=True), levels))
        yield as_csv(zip(*columns, _texts(dataset.y[rows], classes), strict=True))


def _texts(cells: Floats, labels: Sequence[str]) -> list[str]:
    if labels:
        return [labels[int(place)] for place in cells.tolist()]
    return [repr(n).removesuffix(".0") if n == n else "" for n in cells.tolist()]
