"""The numbers of one race that a lesson may quote, or check an answer against.

A sentence reaches them as `{forward.work}`, `{backward.first[rooms]:+.4f}` or `{winner}`.
"""

from collections.abc import Mapping
from typing import NamedTuple

from featrace.analysis.named_race import NamedRace
from featrace.engine.search import Look


class MethodFacts(NamedTuple):
    first: Mapping[str, float]  # each chip's number at the start
    now: Mapping[str, float]  # at the lesson's step of the race
    last: Mapping[str, float]
    move: str | None  # the feature that it flips at the lesson's step
    features: frozenset[str]  # this and the rest are at the finish
    kept: int
    moves: int
    work: int
    score: float
    fresh: float  # on new rows
    mean_score: float  # this and the next are over many samples, where the step races them
    mean_fresh: float

    @property
    def mean_optimism(self) -> float:
        return self.mean_score - self.mean_fresh


class Facts(NamedTuple):
    forward: MethodFacts
    backward: MethodFacts
    stepwise: MethodFacts
    winner: str
    truth: frozenset[str]


def facts_of(
    race: NamedRace,
    step: int,
    fresh: Mapping[str, float],
    means: Mapping[str, tuple[float, float]],
) -> Facts:
    names, unknown = race.dataset.names, float("nan")

    def chips(look: Look) -> dict[str, float]:
        return dict(zip(names, look.judgement.numbers.tolist(), strict=True))

    def of(method: str) -> MethodFacts:
        looks = race.tracks[method]
        now, last = looks[min(step, len(looks) - 1)], looks[-1]
        return MethodFacts(
            chips(looks[0]),
            chips(now),
            chips(last),
            None if now.move is None else names[now.move],
            frozenset(race.named(last.features)),
            len(last.features),
            len(looks) - 1,
            last.models_scored,
            last.cv_r2,
            fresh.get(method, unknown),
            *means.get(method, (unknown, unknown)),
        )

    methods = of("forward"), of("backward"), of("stepwise")
    return Facts(*methods, race.verdict.winner, frozenset(race.dataset.truth or ()))
