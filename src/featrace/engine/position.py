"""Where a method stands: its model, and the rule's judgement of every flip from there."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from featrace.engine.family import Model
from featrace.engine.rules import Judge, Judgement
from featrace.jobs import Job


class Position(NamedTuple):
    """Whatever rule drives the moves, a model has a CV R², so both fits are kept."""

    model: Model
    cv_model: Model

    @classmethod
    def at(cls, judge: Judge, features: frozenset[int]) -> Position:
        model = judge.model(features)
        held_out = model if judge.rule.held_out else judge.family.model(features, held_out=True)
        return cls(model, held_out)

    def flip(self, feature: int) -> Position:
        model, same = self.model.flip(feature), self.cv_model is self.model
        return Position(model, model if same else self.cv_model.flip(feature))

    def weigh(self, judge: Judge) -> Job[tuple[Judgement, float]]:
        """The judgement of every flip, and the CV R² as the model stands."""
        features = self.model.features
        if features not in judge.judged:  # Forward and Stepwise often go the same way
            losses, ranks = yield from self.model.score_flips()
            for feature in self.model.undetermined():  # these count as changing nothing
                losses[feature], ranks[feature] = losses[-1], ranks[-1]
            inside = np.array([feature in features for feature in range(len(ranks) - 1)])
            same = self.cv_model is self.model
            loss = float(losses[-1]) if same else (yield from self.cv_model.score()).loss
            judge.judged[features] = judge.weigh(losses, ranks, inside), 1 - loss
        return judge.judged[features]
