"""A workbook is handed on as the one sheet that is raced: its others may hold marks or answers."""

import csv
import io

from featrace.data.dataset import Dataset
from featrace.data.table import PAGE_LIMITS
from featrace.jobs import Job, portion
from featrace.lab.choices import last, replaced
from featrace.lab.drafts import Draft, draft_of
from featrace.lab.table_file import ChosenTable, TableFile
from featrace.messages import InputError, Message


def to_hand_on(draft: Draft) -> Job[ChosenTable]:
    """The table with the choices that apply to it, and without other sheets or skipped rows."""
    file = draft.source.file
    if not draft.table.sheets or isinstance(file.content, str):
        return ChosenTable(file, draft.chosen)
    hidden_rows = last(draft.chosen, "hidden-rows")
    text = yield from portion(_as_csv(file.content, draft.table.sheet, hidden_rows), 0, 0.7)
    chosen = replaced(replaced(draft.chosen, "sheet"), "hidden-rows")
    sheet = ChosenTable(TableFile(file.name, text), chosen)
    again = yield from portion(draft_of(sheet), 0.7, 1)
    if not _same_rows(draft.dataset, again.dataset):
        raise InputError(
            Message(
                "This sheet would not read the same apart from its workbook. "
                "Save it as CSV, and use that file."
            )
        )
    return sheet


def _as_csv(workbook: bytes, sheet: str, hidden_rows: str | None) -> Job[str]:
    from featrace.data.table.workbook import open_workbook

    source = yield from portion(open_workbook(workbook, PAGE_LIMITS, sheet, hidden_rows), 0, 0)
    lines: list[list[str]] = []
    for row in source.rows:
        if row:
            number, cells = row
            lines += [*[[]] * (number - 1 - len(lines)), cells]  # so that rows keep their numbers
        yield source.progress()
    text, width = io.StringIO(), max(map(len, lines))
    writer = csv.writer(text)
    for cells in lines:
        writer.writerow(cells + [""] * (width - len(cells)))
        yield 1
    return text.getvalue()


def _same_rows(one: object, other: object) -> bool:
    if not (isinstance(one, Dataset) and isinstance(other, Dataset)):
        return False
    alike = (one.column_names, one.X.shape) == (other.column_names, other.X.shape)
    return alike and bool((one.X == other.X).all() and (one.y == other.y).all())
