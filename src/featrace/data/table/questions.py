"""What the table alone cannot settle, with the ways in which its user can."""

from collections.abc import Iterable
from typing import NamedTuple

from featrace.messages import InputError, Joined, Message


class Way(NamedTuple):
    """One answer: what to call it, and the option that gives it."""

    label: Message
    option: str  # a keyword of `read_table`, or a field of `Choices`
    value: str


class Question(Joined):
    """A cause, and each way on. Among notes, it is an assumption and its other readings."""

    def __init__(self, cause: Message, ways: Iterable[Way]) -> None:
        super().__init__([cause])
        self.ways = tuple(ways)


class TwoReadings(InputError):
    """The table cannot be read until its user answers a question."""

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self.question = question


def unless_as_is(assumption: Message, column: str) -> Question:
    return Question(assumption, [Way(Message("Take the cells as they are"), "as_is", column)])
