"""A table's file in the page, and the choices that go with it."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import NamedTuple

from featrace.data import examples
from featrace.lab.choices import Chosen
from featrace.lab.state import State
from featrace.messages import InputError


class TableFile:
    """Files are told apart by identity, so that no click has to compare their bytes."""

    def __init__(self, name: str, content: bytes | str | Callable[[], bytes | str]) -> None:
        self.name, self._content = name, content

    @cached_property
    def content(self) -> bytes | str:
        return self._content() if callable(self._content) else self._content


class ChosenTable(NamedTuple):
    file: TableFile
    chosen: Chosen = ()


def _example_text(key: str) -> str:
    """As text, so that the page need not fetch the code that works out an encoding."""
    return examples.load(key).decode()


EXAMPLE_TABLES = {
    key: ChosenTable(
        TableFile(example.file, partial(_example_text, key)), (("target", example.target),)
    )
    for key, example in examples.EXAMPLES.items()
}
OWN = "own"  # stands for the user's table where a data set's id would


class Tables(NamedTuple):
    """The tables of this visit. The page stores none of them."""

    built_in: Mapping[str, ChosenTable] = {}  # by id: those that came inside the site or the file
    own: ChosenTable | None = None  # the last of the user's that could be raced
    arriving: ChosenTable | None = None  # it takes that one's place once it can be raced too
    replaced: ChosenTable | None = None  # the one before, in case that was a slip
    left_at: Mapping[str, State] = {}  # by id: where the user was when they last left each
    refusal: InputError | None = None  # why the last file was not even opened

    @property
    def offered(self) -> Mapping[str, ChosenTable]:
        """The tables that a link can name."""
        return {**EXAMPLE_TABLES, **self.built_in}
