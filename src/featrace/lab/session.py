"""The page's whole state: what its link holds, and what stays in this visit."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from featrace.data.dataset import Dataset
from featrace.lab.progress import Progress
from featrace.lab.state import State


class Upload(NamedTuple):
    """A user's file, and what they have chosen about it."""

    name: str
    content: bytes | str
    credit: str = ""
    decimal: str | None = None
    sheet: str | None = None
    target: str | None = None  # None: the suggested one
    uses: Mapping[str, str] = {}  # column: "in", "out" or "keep", where the user has chosen
    categories: frozenset[str] = frozenset()
    shuffle: bool = True


class OwnTable(NamedTuple):
    """The last of the user's tables to be raced."""

    name: str
    dataset: Dataset
    keep: tuple[str, ...]
    shuffle: bool
    prepare_again: Callable[[], Dataset]  # its reasons are sentences, in the language of the time


class Session(NamedTuple):
    state: State = State()
    embed: bool = False
    running: bool = False
    refused: tuple[str, ...] = ()  # keys of the link whose values could not be used
    complaint: str = ""  # about the last setting
    file_complaint: str = ""
    progress: Progress = Progress()
    last_call: str | None = None  # the method that the student has just called a move for
    shows_rows: bool = False  # the data's first rows are open beside the race
    pointed: int | None = None  # the model picked out under All models
    halted: bool = False  # the search of all models was cancelled
    upload: Upload | None = None
    own: OwnTable | None = None
    racing_own: bool = False

    def with_state(self, **fields: Any) -> "Session":
        return self._replace(state=self.state._replace(**fields))

    def without_notes(self) -> "Session":
        return self._replace(refused=(), complaint="", file_complaint="", last_call=None)
