"""Standard error: progress, notes, and the options that answer a note."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterable
from time import monotonic
from typing import TypeVar

from featrace.data.table import Question
from featrace.jobs import Job, finish
from featrace.plain_text import printable
from featrace.view.terminal import Terminal

T = TypeVar("T")
MOST_WAYS = 3
_due = 0.0  # when progress is next shown; several short jobs add up to one long wait


def start_clock(started: float) -> None:
    global _due
    _due = started + (0.5 if sys.stderr.isatty() else 1.0)


def run(label: str, job: Job[T]) -> T:
    """Finish a job, and show its progress once the command has taken a while."""
    live = sys.stderr.isatty()

    def show(share: float) -> None:
        global _due
        if _due and monotonic() > _due:
            _due = monotonic() + (0.2 if live else 3.0)  # a log gets a line now and then
            print(f"{label}: {share:.0%}", end="\r" if live else "\n", file=sys.stderr, flush=True)

    try:
        return finish(job, show)
    finally:
        print("\x1b[K" * live, end="", file=sys.stderr, flush=True)


def say(sentences: Iterable[object]) -> None:
    for sentence in sentences:
        print(printable(with_options(sentence)), file=sys.stderr, flush=True)


def with_options(sentence: object) -> str:
    """A sentence and, if it leaves a choice, the option for each way on."""
    if not isinstance(sentence, Question):
        return str(sentence)
    ways = [
        f"{way.label}: --{way.option.replace('_', '-')} {shlex.quote(way.value)}"
        for way in sentence.ways[:MOST_WAYS]
    ]
    return f"{sentence} ({'; '.join(ways)}{'; …' * (len(sentence.ways) > MOST_WAYS)})"


def terminal() -> Terminal:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return Terminal(shutil.get_terminal_size((100, 24)).columns, colour=colour)
