"""The range of a race's scores, along which its runners move."""

from functools import lru_cache
from typing import NamedTuple

from featrace.analysis.named_race import NamedRace
from featrace.engine.rules import CV, Rule
from featrace.engine.search import Look

LOWEST_SHOWN = -1.0  # an overfitted model's R² can be far lower, and would flatten all the rest


class Scale(NamedTuple):
    rule: Rule
    worst: float
    best: float

    def figure(self, look: Look) -> float:
        return look.cv_r2 if self.rule.held_out else float(look.judgement.values[-1])

    def along_the_lane(self, look: Look) -> float:
        """From 0 to 1. An R² is its own share; AIC and the like run from the race's worst."""
        share = self.figure(look)
        if not self.rule.higher_is_better:
            share = 0.9 * (share - self.worst) / (self.best - self.worst or 1)
        return min(max(share, 0.0), 1.0)


@lru_cache(maxsize=1)
def scale_of(race: NamedRace) -> Scale:
    """A model has no p-value of its own, so under that rule it stands at its CV R²."""
    scale = Scale(race.rule if race.rule.ranks_models else CV, 0, 0)
    figures = [scale.figure(look) for looks in race.tracks.values() for look in looks]
    if scale.rule.higher_is_better:
        return Scale(scale.rule, max(min(figures), LOWEST_SHOWN), max(*figures, LOWEST_SHOWN))
    return Scale(scale.rule, max(figures), min(figures))
