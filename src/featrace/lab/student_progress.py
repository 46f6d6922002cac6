"""What a student has answered and seen. It outlives a reload, but never goes into a link."""

import json
from collections.abc import Mapping
from typing import NamedTuple

STOP = -1  # a call that a method makes no move


class RaceProgress(NamedTuple):
    shown: int = 0  # how many of the race's steps have had their moves shown
    calls: Mapping[str, int] = {}  # "method.step": the feature that was called, or STOP


class Answer(NamedTuple):
    prompt: str
    text: str
    right: bool | None = None  # None: a guess, or for a teacher to mark
    given: bool = True  # False while it is a draft
    correction: str = ""  # the right option, if it was another


class Progress(NamedTuple):
    races: Mapping[str, RaceProgress] = {}  # by a checksum of the race, the latest last
    right: int = 0  # of the calls outside lessons
    called: int = 0
    answers: Mapping[str, Answer] = {}  # by "lesson.step"
    name: str = ""  # the student's, for their summary

    @property
    def work(self) -> tuple[object, ...]:
        """What the student has put in, as against what they have only seen."""
        latest = [RaceProgress(), *self.races.values()][-1]
        return latest.calls, self.answers, self.name


def saved(progress: Progress) -> str:
    return json.dumps(progress)


def restored(text: str) -> Progress:
    """What `saved` wrote. Anything else gives a fresh start."""
    try:
        races, right, called, answers, name = json.loads(text)
        races = {key: RaceProgress(*race) for key, race in races.items()}
        return Progress(races, right, called, {k: Answer(*a) for k, a in answers.items()}, name)
    except (ValueError, TypeError, AttributeError):
        return Progress()
