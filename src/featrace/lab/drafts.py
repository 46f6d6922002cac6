"""From a file and its choices to the rows that race. This and the readers load on first use."""

from typing import Any, NamedTuple

from featrace.data.dataset import Dataset
from featrace.data.table import (
    PAGE_LIMITS,
    WORDS,
    Choices,
    Column,
    Table,
    name_and_value,
    prepare_dataset,
    read_table,
    suggest_target,
)
from featrace.jobs import Job, portion
from featrace.lab.choices import MANY_COLUMNS, ONE_COLUMN, READING, Chosen, last, replaced, values
from featrace.lab.job_runner import JobRunner
from featrace.lab.table_file import ChosenTable, TableFile
from featrace.messages import InputError


class Draft(NamedTuple):
    """A table as it was read, under the user's choices."""

    source: ChosenTable
    table: Table
    chosen: Chosen  # those that apply to this table, its target among them
    dataset: Dataset | InputError | None  # None while it is being prepared

    @property
    def target(self) -> str | None:
        return last(self.chosen, "target")

    def has(self, option: str, value: str = "1") -> bool:
        return (option, value) in self.chosen

    def stands_aside(self, column: Column) -> bool:
        """Whether a column is no feature unless it is asked for."""
        related = self.dataset.related if isinstance(self.dataset, Dataset) else None
        if column.kind == "aside" or (related and related.column == column.name):
            return True
        return self.has("group", column.name) or self.has("time", column.name)

    def use(self, column: Column) -> str:
        """One of "in", "keep" and "out"."""
        if self.has("keep", column.name):
            return "keep"
        if self.has("exclude", column.name):
            return "out"
        if isinstance(self.dataset, Dataset) and column.name in self.dataset.names:
            return "in"
        return "out" if self.stands_aside(column) and not self.has("include", column.name) else "in"

    def missing_codes(self, column: str) -> list[str]:
        codes = (name_and_value(text, self.table.names) for text in values(self.chosen, "na"))
        return [code for name, code in codes if name == column]


def ask_for_draft(source: ChosenTable, runner: JobRunner) -> Draft | InputError | None:
    """None until the file is read, and an error if it cannot be."""
    table = runner.ask(*reading_of(source))
    if not isinstance(table, Table):
        return table
    chosen = tuple(pair for pair in source.chosen if applies(*pair, table))
    try:
        target = last(chosen, "target") or suggest_target(table)
    except InputError as error:  # the preview still shows why, and offers the other sheets
        return Draft(source, table, chosen, error.with_traceback(None))
    # What was chosen about a column as a feature waits while it is the target.
    roles = ("exclude", "include", "keep", "category", "group", "time")
    chosen = tuple(pair for pair in chosen if pair[1] != target or pair[0] not in roles)
    chosen = replaced(chosen, "target", [target])
    dataset = runner.ask(prepare_dataset, table, _choices(chosen, table))
    return Draft(source, table, chosen, dataset)


def reading_of(source: ChosenTable) -> tuple[Any, ...]:
    """The job that reads a table, and its arguments."""
    return _read, source.file, *(last(source.chosen, option) for option in READING)


def applies(option: str, value: str, table: Table) -> bool:
    """Choices outlive their file, so some may name columns that this table does not have."""
    if option in (*ONE_COLUMN, *MANY_COLUMNS):
        return value in table.names
    if option == "na":
        return name_and_value(value, table.names)[0] in table.names
    if option == "exclude-row":
        return value.isdecimal() and len(value) < 10 and int(value) in table.row_numbers
    return option in READING or value in WORDS.get(option, ("1",))


def draft_of(source: ChosenTable) -> Job[Draft]:
    """Unlike the page, it lets no wrong choice pass."""
    read, *arguments = reading_of(source)
    table: Table = yield from portion(read(*arguments), 0, 0.8)
    target = last(source.chosen, "target") or suggest_target(table)
    chosen = replaced(source.chosen, "target", [target])
    dataset = yield from portion(prepare_dataset(table, _choices(chosen, table)), 0.8, 1)
    return Draft(source, table, chosen, dataset)


def _read(file: TableFile, sheet: Any, decimal: Any, encoding: Any, hidden: Any) -> Job[Table]:
    return read_table(
        file.content,
        PAGE_LIMITS,
        source=file.name,
        sheet=sheet,
        decimal=decimal,
        encoding=encoding,
        hidden_rows=hidden,
    )


def _choices(chosen: Chosen, table: Table) -> Choices:
    def named(option: str) -> frozenset[str]:
        return frozenset(values(chosen, option))

    one: Any = dict(chosen).get
    return Choices(
        target=one("target"),
        exclude=named("exclude"),
        include=named("include"),
        categories=named("category"),
        keep=named("keep"),
        as_is=named("as-is"),
        na=frozenset(name_and_value(text, table.names) for text in named("na")),
        missing=one("missing"),
        group=one("group"),
        time=one("time"),
        shuffle=bool(one("shuffle")),
        family=one("family"),
        without_rows=frozenset(map(int, named("exclude-row"))),
    )
