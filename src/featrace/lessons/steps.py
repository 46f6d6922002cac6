"""What a lesson is made of. Its sentences may quote the race: see `facts.py` for the {fields}."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from featrace.lessons.facts import Facts


class Option(NamedTuple):
    text: str
    holds: Callable[[Facts], bool] = lambda facts: False  # whether this race's numbers bear it out


class Choose(NamedTuple):
    options: tuple[Option, ...]
    after_finish: bool = False  # the student runs the race first
    guess: bool = False  # they cannot know yet, so it is not marked
    hides_moves: bool = False  # the tracks' outlines and statuses would give the answer away


class Call(NamedTuple):
    """The student calls the moves, as under Predict."""

    to_the_finish: bool = False


class Write(NamedTuple):
    """The student answers in their own words, for a teacher to mark."""

    after_finish: bool = False


class Step(NamedTuple):
    link: str  # sets up the race
    prompt: str
    question: Choose | Call | Write
    why: str
    samples: int = 0  # how many to race for its facts; the student may then draw any sample


class Lesson(NamedTuple):
    title: str
    pitch: str  # for the student
    minutes: int
    steps: tuple[Step, ...]
    plan: tuple[tuple[str, str], ...] = ()  # for the teacher: headings and their text
