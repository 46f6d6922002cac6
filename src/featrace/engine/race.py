"""Run the methods on one table, and name the winner."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from featrace.engine.rules import EQUAL, Judge
from featrace.engine.search import METHODS, Look, Method, search
from featrace.jobs import Job, portion

TIE_BAND = 0.005  # of CV R², whatever rule or threshold drives the moves


class Verdict(NamedTuple):
    winner: str
    decided_by: Literal["score", "features", "work", "order"]
    tied: tuple[str, ...]  # the methods within the band of the highest CV R²
    smallest: tuple[str, ...]  # of those, the ones with the fewest features


Tracks = Mapping[str, tuple[Look, ...]]  # by method; empty for one that cannot start


class Race:
    def __init__(self, judge: Judge, keep: frozenset[int], tracks: Tracks) -> None:
        self.judge, self.keep, self.tracks = judge, keep, tracks

    @property
    def methods(self) -> list[Method]:
        return [METHODS[name] for name in self.tracks]

    @property
    def steps(self) -> int:
        """The moves of the method that makes the most."""
        return max(map(len, self.tracks.values())) - 1

    @property
    def finals(self) -> dict[str, Look]:
        """The last look of each method that could start."""
        return {name: looks[-1] for name, looks in self.tracks.items() if looks}

    def look(self, method: str, step: int) -> Look | None:
        """What a method sees after `step` steps of the race; it stays where it has stopped."""
        looks = self.tracks[method]
        return looks[min(step, len(looks) - 1)] if looks else None

    @cached_property
    def verdict(self) -> Verdict:
        """The highest score; in a tie the fewest features, then the least work, then the first."""
        finals = self.finals
        best = max(look.cv_r2 for look in finals.values())
        tied = tuple(name for name in finals if finals[name].cv_r2 >= best - TIE_BAND - EQUAL)
        fewest = min(len(finals[name].features) for name in tied)
        smallest = tuple(name for name in tied if len(finals[name].features) == fewest)
        least = min(finals[name].models_scored for name in smallest)
        cheapest = [name for name in smallest if finals[name].models_scored == least]
        if len(tied) == 1:
            return Verdict(tied[0], "score", tied, smallest)
        if len(smallest) == 1:
            return Verdict(smallest[0], "features", tied, smallest)
        return Verdict(cheapest[0], "work" if len(cheapest) == 1 else "order", tied, smallest)


def run_methods(
    judge: Judge, keep: frozenset[int] = frozenset(), methods: Iterable[Method] = METHODS.values()
) -> Job[Tracks]:
    """Run each method to its stop. `keep` holds the features forced into every model."""
    methods = list(methods)
    tracks = {}
    for done, method in enumerate(methods):
        searching = search(method, judge, keep)
        looks = yield from portion(searching, done / len(methods), (done + 1) / len(methods))
        tracks[method.name] = tuple(looks)
    return tracks
