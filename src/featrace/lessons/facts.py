"""The numbers of one race that a lesson may quote, or check an answer against.

A sentence reaches them as `{forward.work}` or `{backward.first[rooms]:+.4f}`.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from featrace.analysis.honest import Honest
from featrace.analysis.named_race import NamedRace
from featrace.analysis.stability import Survey
from featrace.engine.search import Look
from featrace.messages import _


class MethodFacts:
    """`first`, `now` and `last` have each chip's number: at the start, this step and the finish."""

    def __init__(
        self, race: NamedRace, method: str, step: int, honest: Honest, many: Survey | None
    ) -> None:
        looks, names = race.tracks[method], race.dataset.names
        now, last = looks[min(step, len(looks) - 1)], looks[-1]

        def chips(look: Look) -> Mapping[str, float]:
            return dict(zip(names, look.judgement.numbers.tolist(), strict=True))

        self.first, self.now, self.last = chips(looks[0]), chips(now), chips(last)
        self.move = None if now.move is None else names[now.move]
        self.best_gain = max((now.judgement.numbers[flip] for flip in now.legal), default=0.0)
        if now.move is not None:
            self.move_number = now.judgement.numbers[now.move]
            self.margin = now.judgement.margins[now.move]
        self.kept, self.moves, self.work = len(last.features), len(looks) - 1, last.models_scored
        self.look_sizes = [len(look.legal) for look in looks]
        self.sum = " + ".join(map(str, [1, *self.look_sizes]))
        self.score, self.fresh = last.cv_r2, honest.scores[method]
        if many:
            tally = many.tallies[method]
            self.missed = {n: 1 - tally.picks[f] / tally.raced for f, n in enumerate(names)}
            self.mean_score, self.mean_fresh = (
                tally.cv_r2 / tally.raced,
                tally.fresh_r2 / tally.raced,
            )
            self.mean_work = tally.work / tally.raced
            self.mean_optimism = self.mean_score - self.mean_fresh


class Facts(NamedTuple):
    forward: MethodFacts
    backward: MethodFacts
    stepwise: MethodFacts
    least_work: str
    found_the_truth: set[str]
    usual_optimism: float  # Forward's, over many samples of the data set's usual size


def facts_of(
    race: NamedRace, step: int, honest: Honest, many: Survey | None, usual: Survey | None
) -> Facts:
    finals = race.finals
    return Facts(
        MethodFacts(race, "forward", step, honest, many),
        MethodFacts(race, "backward", step, honest, many),
        MethodFacts(race, "stepwise", step, honest, many),
        min(finals, key=lambda method: finals[method].models_scored),
        {method for method, look in finals.items() if look.features == race.truth},
        MethodFacts(race, "forward", step, honest, usual).mean_optimism if usual else 0.0,
    )


def told(sentence: str, facts: Facts) -> str:
    """A lesson's sentence, translated, with this race's numbers in it."""
    return re.sub(r"(?<![\w.])-(?=\d)", "−", _(sentence, **facts._asdict()))
