"""A user's file on its way to a race. In the page, this and the readers load on first use."""

from functools import partial
from typing import NamedTuple

from featrace.data.dataset import Dataset
from featrace.data.table import (
    PAGE_LIMITS,
    Choices,
    Column,
    Table,
    prepare,
    read_table,
    suggest_target,
)
from featrace.jobs import Job
from featrace.lab.session import OwnTable, Upload
from featrace.messages import InputError


class Draft(NamedTuple):
    """A table as it was read, under the user's choices."""

    upload: Upload
    table: Table
    choices: Choices
    dataset: Dataset | InputError

    @property
    def target(self) -> str:
        return self.choices.target

    def use(self, column: Column) -> str:
        return self.upload.uses.get(column.name, "out" if column.kind == "aside" else "in")

    def to_race(self) -> OwnTable | None:
        if isinstance(self.dataset, InputError):
            return None
        keep = tuple(name for name in self.dataset.names if self.upload.uses.get(name) == "keep")
        again = partial(prepare, self.table, self.choices)
        return OwnTable(self.upload.name, self.dataset, keep, self.upload.shuffle, again)


def read(content: bytes | str, decimal: str | None, sheet: str | None) -> Job[Table]:
    return read_table(content, PAGE_LIMITS, decimal=decimal, sheet=sheet)


def choose(upload: Upload, table: Table) -> Job[Draft]:
    yield 0.5
    try:
        target = upload.target or suggest_target(table)
    except InputError as error:  # the preview still shows why, and offers the other sheets
        return Draft(upload, table, Choices(table.names[-1]), error.with_traceback(None))
    uses = {name: use for name, use in upload.uses.items() if name != target}
    choices = Choices(
        target,
        exclude=frozenset(name for name, use in uses.items() if use == "out"),
        include=frozenset(name for name, use in uses.items() if use != "out"),
        categories=upload.categories - {target},
    )
    try:
        return Draft(upload, table, choices, prepare(table, choices))
    except InputError as error:
        return Draft(upload, table, choices, error.with_traceback(None))
