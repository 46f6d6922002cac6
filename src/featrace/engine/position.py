"""Where a method stands: its model, and the rule's judgement of every flip from there."""

from __future__ import annotations

import numpy as np

from featrace.engine.model import Model
from featrace.engine.rules import Judge


class Position:
    """Whatever rule drives the moves, methods are compared by CV R², so both fits are kept."""

    def __init__(self, judge: Judge, model: Model, cv_model: Model) -> None:
        self._judge, self._model, self._cv_model = judge, model, cv_model
        self.features = model.features
        self.inside = np.zeros(len(judge.widths), dtype=bool)  # (feature,)
        self.inside[list(self.features)] = True
        room = judge.factors.capacity - judge.widths @ self.inside
        self.determined = self.inside | (judge.widths <= room)  # the rows can fit this flip

        errors, ranks = model.flips()
        losses = judge.factors.weights @ errors
        if np.count_nonzero(self.determined) < len(self.inside):
            unfit = np.flatnonzero(~self.determined)  # these count as changing nothing
            losses[unfit], ranks[unfit] = losses[-1], ranks[-1]
        self.judgement = judge.weigh(losses, ranks, self.inside)
        self.cv_r2 = 1 - float(losses[-1]) if cv_model is model else cv_model.r2

    @classmethod
    def at(cls, judge: Judge, features: frozenset[int]) -> Position:
        model, cv = Model.fit(judge.factors, features), judge.table.cv
        return cls(judge, model, model if judge.factors is cv else Model.fit(cv, features))

    def flip(self, feature: int) -> Position:
        model, same = self._model.flip(feature), self._cv_model is self._model
        return Position(self._judge, model, model if same else self._cv_model.flip(feature))
