"""Run the methods on one table, and name the winner."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from featrace.engine.rules import EQUAL, Judge
from featrace.engine.search import METHODS, Bounds, Look, Method, search
from featrace.jobs import Job, portion

TIE_BAND = 0.005  # of CV R², whatever the threshold


class Verdict(NamedTuple):
    winner: str
    decided_by: Literal["score", "features", "work", "order"]
    tied: tuple[str, ...]  # the methods that tie for the best score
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
        """The best score; in a tie the fewest features, then the least work, then the first."""
        finals, tied = self.finals, self._tied()
        fewest = min(len(finals[name].features) for name in tied)
        smallest = tuple(name for name in tied if len(finals[name].features) == fewest)
        least = min(finals[name].models_scored for name in smallest)
        cheapest = [name for name in smallest if finals[name].models_scored == least]
        if len(tied) == 1:
            return Verdict(tied[0], "score", tied, smallest)
        if len(smallest) == 1:
            return Verdict(smallest[0], "features", tied, smallest)
        return Verdict(cheapest[0], "work" if len(cheapest) == 1 else "order", tied, smallest)

    def deciding_score(self, method: str) -> float:
        """The figure that names the winner: the rule's own if it has one, or else CV R²."""
        look = self.tracks[method][-1]
        return float(look.judgement.values[-1]) if self.judge.rule.names_winner else look.cv_r2

    def _tied(self) -> tuple[str, ...]:
        rule, finals = self.judge.rule, self.finals
        sign = -1 if rule.names_winner and not rule.higher_is_better else 1
        # One model has one score, whatever rounding error two paths to it have gathered.
        merits = {look.features: sign * self.deciding_score(name) for name, look in finals.items()}
        best = max(merits.values())
        band = EQUAL * max(1, abs(best)) if rule.names_winner else TIE_BAND + EQUAL
        return tuple(name for name, look in finals.items() if merits[look.features] >= best - band)


def run_methods(judge: Judge, bounds: Bounds, methods: Iterable[Method]) -> Job[Tracks]:
    """Run each method to its stop."""
    tracks: dict[str, tuple[Look, ...]] = {method.name: () for method in methods}
    # Stepwise goes first, since Forward can often use all of its looks.
    for done, name in enumerate(reversed(tracks)):
        searching = search(METHODS[name], judge, bounds)
        looks = yield from portion(searching, done / len(tracks), (done + 1) / len(tracks))
        tracks[name] = tuple(looks)
    return tracks
