"""The page's whole state: what its link holds, and what stays in this visit."""

from typing import Any, NamedTuple

from featrace.lab.job_runner import Task
from featrace.lab.state import State
from featrace.lab.student_progress import Progress
from featrace.lab.table_file import Tables


class Session(NamedTuple):
    state: State = State()
    embed: bool = False
    running: bool = False
    refused: tuple[str, ...] = ()  # keys of the link whose values could not be used
    complaint: str = ""  # about the last setting
    progress: Progress = Progress()
    last_call: str | None = None  # the method that the student has just called a move for
    shows_rows: bool = False  # the data's first rows are open beside the race
    pointed: int | None = None  # the model picked out under All models
    cancelled: tuple[Task, ...] = ()  # long work that the user has called off
    sheet_is_teachers: bool = False  # it was opened from the lab, and not by a student's link
    tables: Tables = Tables()

    def with_state(self, **fields: Any) -> "Session":
        return self._replace(state=self.state._replace(**fields))

    def with_tables(self, **fields: Any) -> "Session":
        return self._replace(tables=self.tables._replace(**fields))

    def without_notes(self) -> "Session":
        return self._replace(refused=(), complaint="", last_call=None).with_tables(refusal=None)
