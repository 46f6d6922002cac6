"""Score every linear model, deciding on one feature after another.

Wide features come first, while the models are few, and move as blocks of the race's own sweep.
The narrow ones that are left are decided in large batches.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from featrace.engine.linear.costs import subset_plan
from featrace.engine.linear.dependence import Dependence
from featrace.engine.linear.factors import Factors
from featrace.engine.linear.fit import fit
from featrace.engine.linear.sweep import Sweep
from featrace.engine.subsets.batches import Partials, Record, score_in_batches
from featrace.jobs import Job, portion


def score_every_model(factors: Factors, bits: Mapping[int, int], record: Record) -> Job[None]:
    """Record the key, loss and rank of each model that there are rows enough to fit.

    `bits` holds the bit of each free feature. The other features are in every model.
    """
    spans = factors.spans
    order, blocks = yield from portion(_cheapest_order(factors, bits), 0, 0)
    if not blocks:
        yield from score_in_batches(factors, Partials.start(factors, order), order, bits, record)
        return
    still_open = [
        [column for feature in order[depth:] for column in spans[feature]]
        for depth in range(blocks + 1)
    ]

    def decide(sweep: Sweep, depth: int, key: int, width: int) -> Job[None]:
        if depth == len(order):
            losses = factors.weights @ sweep.errors[:, None]
            record(np.array([key]), losses, np.array([sweep.rank]))
        elif depth == blocks:
            start = Partials.beside(sweep.following(still_open[depth]))
            start = start._replace(keys=start.keys + key, widths=start.widths + width)
            yield from score_in_batches(factors, start, order[depth:], bits, record)
        else:
            span, bit = spans[order[depth]], bits.get(order[depth], 0)
            half = 0.5 if bit else 0
            if bit:
                yield from portion(decide(sweep, depth + 1, key, width), 0, half)
            if (wider := width + len(span)) <= factors.capacity:
                taking = sweep.following(still_open[depth]).move((), span)
                taken = yield from portion(taking, half, half)
                yield from portion(decide(taken, depth + 1, key + bit, wider), half, 1)
        yield 1.0

    yield from decide((yield from fit(factors, frozenset())), 0, 0, 0)


def _cheapest_order(factors: Factors, bits: Mapping[int, int]) -> Job[tuple[Sequence[int], int]]:
    """Kept and wide features first, where that changes no score; and how many move as blocks."""
    spans, features = factors.spans, list(factors.precedence)
    order = sorted(features, key=lambda feature: (feature in bits, -len(spans[feature])))
    orders = [order]
    if order != features and factors.test is not factors.train:
        # Where features overlap on a fold's training rows, precedence decides its predictions.
        everything = frozenset(features)
        overlapping = Dependence(
            factors, everything, (yield from fit(factors, everything))
        ).overlapping()
        bound = [feature for feature in features if feature in overlapping]
        queue = iter(bound)
        in_their_places = [next(queue) if feature in overlapping else feature for feature in order]
        in_front = bound + [feature for feature in order if feature not in overlapping]
        orders = [in_their_places, in_front, features]
    plans = [
        (subset_plan([(len(spans[f]), f in bits) for f in order], len(factors.train)), order)
        for order in orders
    ]
    plan, order = min(plans)
    return order, plan.blocks
