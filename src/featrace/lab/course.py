"""The models among which the methods move, as points for the race's course."""

from dataclasses import dataclass

import numpy as np

from featrace.analysis.best_subsets import ranking_judge, subsets
from featrace.analysis.named_race import NamedRace
from featrace.engine.arrays import Floats
from featrace.jobs import Job


@dataclass(frozen=True, eq=False)
class Crowd:
    sizes: Floats  # nudged sideways, so that the models of one size do not hide each other
    values: Floats


def crowd_of(race: NamedRace) -> Job[Crowd]:
    found = yield from subsets(race.dataset, ranking_judge(race.judge), race.keep)
    assert found.listed is not None
    keys = np.flatnonzero(~np.isnan(found.listed))
    nudges = ((keys * 0.618034 + 0.5) % 1 - 0.5) * 0.5
    return Crowd(np.bitwise_count(keys) + len(race.keep) + nudges, found.listed[keys])
