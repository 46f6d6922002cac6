"""Which of a model's columns do the work, where some are made from others.

Copies, sums, nested categories and levels that a fold lacks all leave least squares a choice. It is
always made one way: in each fold, a column is idle if those before it in precedence explain it.
"""

import numpy as np

from featrace.engine.arrays import Flags
from featrace.engine.linear.factors import Factors
from featrace.engine.linear.sweep import Sweep

TRACE = 1e-13  # under any column's grain, so a smaller coefficient cannot matter


class Dependence:
    """A fitted model's idle columns, and what a flip does to them."""

    def __init__(self, factors: Factors, features: frozenset[int], sweep: Sweep) -> None:
        self._factors, self._features, self._sweep = factors, features, sweep
        active = sweep.active
        working = np.logical_and.reduce(active).tolist()
        self.idle = [column for column in factors.columns(features) if not working[column]]
        linked = (np.abs(sweep.links[:, self.idle]) > TRACE) & ~active[:, self.idle, None]
        self._made_from = np.asarray((linked & active[:, None]).any(axis=0))  # (idle, column)

    def stand_ins(self, leaving: range) -> list[int]:
        """The idle columns that are made from these, and so may take their place."""
        places = np.flatnonzero(self._made_from[:, leaving.start : leaving.stop].any(axis=1))
        return [self.idle[place] for place in places if self.idle[place] not in leaving]

    def rivals(self, feature: int, added: Sweep) -> list[int]:
        """The columns that left some of a new feature's idle, although it precedes them."""
        span, precedence = self._factors.spans[feature], self._factors.precedence
        waiting = np.zeros_like(added.active)
        waiting[:, span] = ~added.active[:, span]
        linked = (np.abs(added.links) > TRACE) & waiting[:, added.columns, None]
        sources = set((linked.any(axis=1) & added.active).nonzero()[1].tolist())
        later = self._features.intersection(precedence[precedence.index(feature) :])
        return [column for column in self._factors.columns(later) if column in sources]

    @property
    def has_choice(self) -> bool:
        """Whether some idle column could do the work of another, and is not merely constant."""
        return bool(self._made_from.any())

    def overlapping(self) -> set[int]:
        """The features that, in some fold, share a direction with other features."""
        return {feature for pair in self._overlaps() for feature in pair}

    def tangled(self, inert: Flags) -> set[int]:
        """The features whose flip changes the part that other features' columns play.

        Those are the sources of another's idle columns, and any that is out and has a column
        which is `inert` in a fold's training rows but not in its test rows. One that is constant
        in training has no rival.
        """
        sweep, owners = self._sweep, self._factors.owners
        tangled = {source for _, source in self._overlaps()}
        if sweep.test is not sweep.train:
            folds, columns = inert[:, :-1].nonzero()
            train, test = self._factors.train[folds, :, columns], sweep.test[folds, columns]
            varies = np.vecdot(train, train) > np.square(sweep.grain[columns])
            ambiguous = columns[varies & (np.vecdot(test, test) > 1e-14)]
            tangled |= {owners[column] for column in ambiguous.tolist()} - self._features
        return tangled

    def _overlaps(self) -> set[tuple[int, int]]:
        """Pairs of features, of which the first has an idle column made from the second's."""
        owners, links = self._factors.owners, np.argwhere(self._made_from).tolist()
        pairs = {(owners[self.idle[place]], owners[column]) for place, column in links}
        return {(idle, source) for idle, source in pairs if idle != source}

    def groups(self) -> list[list[int]]:
        """In the first fold, groups of columns in which the last is a combination of the others."""
        sweep = self._sweep
        active, shares = sweep.active[0], np.square(sweep.links[0])
        # A small share counts if, without it, more than rounding error would be left unexplained.
        needed = shares > sweep.rounding()[0, :, None] * np.vecdot(sweep.train[0], sweep.train[0])
        sources = active & (needed | (shares > 1e-6))
        return [[*np.flatnonzero(sources[c]).tolist(), c] for c in self.idle if not active[c]]
