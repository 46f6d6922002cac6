"""What a user can choose about a table's columns and rows."""

from collections.abc import Sequence
from typing import NamedTuple

from featrace.data.table.cells import shown
from featrace.data.table.names import find_name
from featrace.messages import InputError, Message

WORDS = {"missing": ("keep", "drop"), "family": ("linear", "logistic")}


class Choices(NamedTuple):
    target: str = "y"
    exclude: frozenset[str] = frozenset()
    include: frozenset[str] = frozenset()  # set aside, and brought back
    categories: frozenset[str] = frozenset()  # read as levels, whatever their cells are
    keep: frozenset[str] = frozenset()  # forced into every model
    as_is: frozenset[str] = frozenset()  # no missing code, no merged spellings, not set aside
    na: frozenset[tuple[str, str]] = frozenset()  # a column, and a value that means missing in it
    missing: str | None = None  # "keep" or "drop" the incomplete rows, however many they are
    group: str | None = None
    time: str | None = None
    shuffle: bool = False  # no rows are related, whatever the table holds
    family: str | None = None
    without_rows: frozenset[int] = frozenset()  # by their row numbers

    @property
    def wanted(self) -> frozenset[str]:
        """The columns that race even if they would be set aside."""
        return self.include | self.categories | self.keep | self.as_is

    def missing_values(self, column: str) -> frozenset[str]:
        return frozenset(value for name, value in self.na if name == column)


def checked(choices: Choices, names: Sequence[str]) -> Choices:
    """The choices, with each name as the table spells it, unless they contradict each other."""

    def found(chosen: frozenset[str]) -> frozenset[str]:
        return frozenset(find_name(name, names) for name in sorted(chosen)) if chosen else chosen

    choices = choices._replace(
        target=find_name(choices.target, names),
        exclude=found(choices.exclude),
        include=found(choices.include),
        categories=found(choices.categories),
        keep=found(choices.keep),
        as_is=found(choices.as_is),
        na=frozenset((find_name(name, names), value) for name, value in sorted(choices.na)),
        group=None if choices.group is None else find_name(choices.group, names),
        time=None if choices.time is None else find_name(choices.time, names),
    )
    for option, words in WORDS.items():
        check_word(option, getattr(choices, option), words)
    check_one_relation(choices.group is not None, choices.time is not None, choices.shuffle)
    _check_uses(choices)
    return choices


def check_word(option: str, word: str | None, words: tuple[str, str]) -> None:
    if word is not None and word not in words:
        raise InputError(
            Message(
                '{option} must be "{first}" or "{second}", not "{word}".',
                option=option,
                first=words[0],
                second=words[1],
                word=shown(str(word)),
            )
        )


def check_one_relation(*chosen: bool) -> None:
    if sum(chosen) > 1:
        raise InputError(
            Message("Folds can follow groups, follow time or be shuffled. Choose one.")
        )


def _check_uses(choices: Choices) -> None:
    if choices.target in choices.exclude | choices.categories | choices.keep:
        raise InputError(
            Message(
                'Column "{name}" is the target, so it cannot be left out, be forced in or be a '
                "category. Choose another target, or undo that choice.",
                name=shown(choices.target),
            )
        )
    if both := choices.keep & choices.exclude:
        raise InputError(
            Message(
                'Column "{name}" is both forced in and left out. Undo one of these choices.',
                name=shown(min(both)),
            )
        )
