"""Where a method stands: its model, and the rule's judgement of every flip from there."""

from __future__ import annotations

import numpy as np

from featrace.engine.model import Model
from featrace.engine.rules import Judge, Judgement


class Position:
    """Whatever rule drives the moves, methods are compared by CV R², so both fits are kept."""

    def __init__(self, judge: Judge, model: Model, cv_model: Model) -> None:
        self._judge, self._model, self._cv_model = judge, model, cv_model
        self.features = model.features
        self.undetermined = model.undetermined()
        self.addable = judge.features - self.features - self.undetermined

        if self.features not in judge.judged:  # Forward and Stepwise often go the same way
            judge.judged[self.features] = self._weigh()
        self.judgement = judge.judged[self.features]
        # Under CV R², the rule's own figure is the score.
        self.cv_r2 = float(self.judgement.values[-1]) if cv_model is model else cv_model.r2

    @classmethod
    def at(cls, judge: Judge, features: frozenset[int]) -> Position:
        model, cv = Model.fit(judge.factors, features), judge.table.cv
        return cls(judge, model, model if judge.factors is cv else Model.fit(cv, features))

    def flip(self, feature: int) -> Position:
        model, same = self._model.flip(feature), self._cv_model is self._model
        return Position(self._judge, model, model if same else self._cv_model.flip(feature))

    def _weigh(self) -> Judgement:
        errors, ranks = self._model.flips()
        losses = self._judge.factors.weights @ errors
        for feature in self.undetermined:  # these count as changing nothing
            losses[feature], ranks[feature] = losses[-1], ranks[-1]
        inside = np.array([feature in self.features for feature in range(len(ranks) - 1)])
        return self._judge.weigh(losses, ranks, inside)
