"""Score every model of any family, through its batches of flips.

Only some models are fitted: the words of a Hamming code. Every other model is one flip away from
exactly one of them, so an eighth as many fits serve from seven free features on.
"""

from functools import reduce
from operator import xor

import numpy as np

from featrace.engine.subsets.standings import Standings
from featrace.jobs import Job, portion


def score_by_flips(standings: Standings) -> Job[None]:
    judge, keys = standings.judge, standings.keys
    coded = list(keys.bits)[: 2 ** ((len(keys.bits) + 1).bit_length() - 1) - 1]
    centres = [key for key in range(keys.count) if _is_code_word(keys.model(key), coded)]
    for done, centre in enumerate(centres):
        start, stop = done / len(centres), (done + 1) / len(centres)
        features = keys.model(centre)
        wanted = [feature for feature in coded if judge.can_fit(features ^ {feature})]
        if judge.can_fit(features):
            scoring = judge.model(features).score_flips(wanted)
            losses, ranks = yield from portion(scoring, start, stop)
            near = np.array([*(centre ^ keys.bits[feature] for feature in wanted), centre])
            standings.add(near, losses[[*wanted, -1]], ranks[[*wanted, -1]])
        else:
            for feature in wanted:
                score = yield from portion(judge.model(features ^ {feature}).score(), start, start)
                key = centre ^ keys.bits[feature]
                standings.add(np.array([key]), np.array([score.loss]), np.array([score.rank]))
        yield stop


def _is_code_word(features: frozenset[int], coded: list[int]) -> bool:
    places = [place for place, feature in enumerate(coded, 1) if feature in features]
    return reduce(xor, places, 0) == 0
