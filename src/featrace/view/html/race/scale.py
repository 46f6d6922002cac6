"""The range of a race's scores, along which its runners move."""

from functools import lru_cache
from typing import NamedTuple

from featrace.analysis.named_race import NamedRace
from featrace.analysis.ranking import figure, ranking_rule
from featrace.engine.rules import Rule

LOWEST_SHOWN = -1.0  # an overfitted model's R² can be far lower, and would flatten all the rest


class Scale(NamedTuple):
    rule: Rule
    worst: float
    best: float

    def along_the_lane(self, value: float) -> float:
        """From 0 to 1. An R² is its own share; AIC and the like run from the race's worst."""
        if not self.rule.higher_is_better:
            value = 0.9 * (value - self.worst) / (self.best - self.worst or 1)
        return min(max(value, 0.0), 1.0)


@lru_cache(maxsize=1)
def scale_of(race: NamedRace) -> Scale:
    rule = ranking_rule(race)
    figures = [figure(race, look) for looks in race.tracks.values() for look in looks]
    if rule.higher_is_better:
        return Scale(rule, max(min(figures), LOWEST_SHOWN), max(*figures, LOWEST_SHOWN))
    return Scale(rule, max(figures), min(figures))
