"""Where a method stands: its model, and the rule's judgement of the flips from there."""

from __future__ import annotations

from collections.abc import Collection

from featrace.engine.family import Model
from featrace.engine.rules import Judge, Judgement
from featrace.jobs import Job


class Position:
    """A set of features. It is fitted only when a figure is needed that the judge has not seen."""

    def __init__(self, judge: Judge, features: frozenset[int]) -> None:
        self.judge, self.features = judge, features
        self.undetermined = judge.undetermined(features)
        # By `held_out`: whatever rule drives the moves, a model also has a CV R².
        self._fits: dict[bool, Model] = {}
        self._fits_before: dict[bool, Model] = {}
        self._move = -1

    def flip(self, feature: int) -> Position:
        there = Position(self.judge, self.features ^ {feature})
        there._fits_before, there._move = self._fits, feature
        return there

    def weigh(self, legal: Collection[int]) -> Job[Judgement]:
        """Judge the legal flips and, at full detail, the barred ones too."""
        judge, features, undetermined = self.judge, self.features, self.undetermined
        wanted = judge.features if judge.detail == "all" else frozenset(legal)
        if (known := judge.judgements.get(features)) and wanted <= known[0]:
            return known[1]
        rule, scored = judge.rule, wanted - undetermined if undetermined else wanted
        losses, ranks = yield from self._model(rule.held_out).score_flips(scored)
        for feature in undetermined:  # these count as changing nothing
            losses[feature], ranks[feature] = losses[-1], ranks[-1]
        judgement = rule.judge(judge, losses, ranks, features)
        judge.judgements[features] = wanted, judgement
        if rule.held_out:
            judge.cv_scores[features] = 1 - losses.item(-1)
        return judgement

    def needs_cv_r2(self, *, last: bool) -> bool:
        """Whether the judge's detail calls for this model's CV R²."""
        judge = self.judge
        if last and judge.detail == "moves":
            return not judge.rule.names_winner
        return last or judge.detail == "all"

    def cross_validate(self) -> Job[None]:
        if self.judge.detail == "all":  # the next model will be scored too, by a flip from this one
            score = yield from self._model(held_out=True).score()
        else:
            score = yield from self.judge.family.cross_validate(self.features)
        self.judge.cv_scores[self.features] = 1 - score.loss

    def _model(self, held_out: bool) -> Model:
        if held_out in self._fits_before:
            self._fits[held_out] = self._fits_before.pop(held_out).flip(self._move)
        elif held_out not in self._fits:
            self._fits[held_out] = self.judge.family.model(self.features, held_out=held_out)
        return self._fits[held_out]
