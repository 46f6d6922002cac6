"""Was selection worth it? Its honest score beside those of not selecting, on the same rows."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from featrace.analysis.honest import (
    WINNER,
    Honest,
    Pick,
    fresh_family,
    fresh_rows,
    models_of,
    part_of,
)
from featrace.analysis.measures import Measures, measure
from featrace.analysis.named_race import NamedRace, make_judge
from featrace.data.simulated.samples import Sample
from featrace.engine.arrays import Floats
from featrace.engine.family import Coefficients, standard_error
from featrace.engine.race import TIE_BAND
from featrace.jobs import Job, at_once, portion

FULL, LASSO, BASELINE = "full", "lasso", "baseline"


class Entry(NamedTuple):
    """One way to get a model, and how well its models predict rows that they never saw."""

    score: float
    standard_error: float | None  # across folds; a sample's fresh rows have none
    measures: Measures


class Gap(NamedTuple):
    """Selection's score less a rival's."""

    difference: float
    margin: float  # the larger of the two standard errors, and at least the race's tie band
    outcome: Literal["better", "worse", "close"]


class Comparison(NamedTuple):
    # The methods, WINNER if several raced a table, then those of FULL and LASSO that can be
    # fitted, and BASELINE, which has no features. Empty if there is no honest score.
    entries: Mapping[str, Entry]
    selection: str  # the entry that stands for selection

    def gap(self, rival: str) -> Gap | None:
        if rival not in self.entries or self.selection not in self.entries:
            return None
        ours, theirs = self.entries[self.selection], self.entries[rival]
        margin = max(TIE_BAND, ours.standard_error or 0, theirs.standard_error or 0)
        difference = ours.score - theirs.score
        if abs(difference) <= margin:
            return Gap(difference, margin, "close")
        return Gap(difference, margin, "better" if difference > 0 else "worse")


def compare(race: NamedRace, honest: Honest) -> Job[Comparison]:
    selection = race.verdict.winner
    if not honest.scores:
        return Comparison({}, selection)
    if isinstance(race.dataset, Sample):
        return Comparison((yield from _on_fresh_rows(race, race.dataset)), selection)
    picks = dict(honest.picks)
    if len(race.finals) > 1:
        selection = WINNER
    else:
        del picks[WINNER]
    return Comparison((yield from _on_folds(race, picks)), selection)


def _unselected(race: NamedRace) -> dict[str, frozenset[int]]:
    models = {FULL: race.judge.features, BASELINE: frozenset[int]()}
    return {name: m for name, m in models.items() if race.family.can_fit(m, held_out=True)}


def _on_fresh_rows(race: NamedRace, sample: Sample) -> Job[dict[str, Entry]]:
    fresh = yield from portion(fresh_family(sample.population), 0, 0.3)
    fits = {}
    for name, features in (models_of(race) | _unselected(race)).items():
        fits[name] = yield from portion(race.family.coefficients(features), 0.3, 0.3)
    if race.family.has_lasso:
        fits[LASSO] = (yield from portion(race.family.lasso(race.keep), 0.3, 0.9)).best.fitted
    rows = fresh_rows(sample.population)
    entries = {}
    for name, fit in fits.items():
        yield 0.9
        measuring = _measure(race, name, [rows.y], [fresh.predict(fit, rows.X)])
        measures = yield from portion(measuring, 0.9, 0.9)
        entries[name] = Entry(fresh.score_of(fit), None, measures)
    return _baseline_last(entries)


def _on_folds(race: NamedRace, picks: dict[str, list[Pick]]) -> Job[dict[str, Entry]]:
    family, tests = race.family, race.folds.tests
    for name, features in _unselected(race).items():
        score = yield from portion(family.model(features, held_out=True).score(), 0, 0)
        picks[name] = [Pick(features, loss) for loss in score.fold_losses.tolist()]
    fitted: dict[frozenset[int], list[Coefficients]] = {}
    for features in {pick.features for its in picks.values() for pick in its}:
        fitted[features] = yield from portion(family.fold_coefficients(features), 0.1, 0.1)
        yield 0.1
    losses = {name: [pick.loss for pick in its] for name, its in picks.items()}
    fits = {
        name: [fitted[pick.features][fold] for fold, pick in enumerate(its)]
        for name, its in picks.items()
    }
    if family.has_lasso:
        fits[LASSO] = yield from portion(_nested_lasso(race), 0.1, 0.9)
        losses[LASSO] = [family.held_out_loss(*fit) for fit in enumerate(fits[LASSO])]
    actual, entries = [race.dataset.y[test] for test in tests], {}
    for name, predicted in (yield from portion(_predictions(race, fits), 0.9, 1)).items():
        yield 1.0
        measures = yield from _measure(race, name, actual, predicted)
        error = float(standard_error(np.array(losses[name]))) if len(tests) > 1 else None
        entries[name] = Entry(1 - sum(losses[name]), error, measures)
    return _baseline_last(entries)


def _nested_lasso(race: NamedRace) -> Job[list[Coefficients]]:
    """For each fold, the lasso of its training rows, with the penalty that their own folds pick."""
    count, fits = len(race.folds.tests), []
    for fold in range(count):
        start, middle, stop = ((fold + share) / count for share in (0, 0.5, 1))
        part = yield from portion(part_of(race, fold), start, start)
        judge, keep = yield from portion(make_judge(part), start, middle)
        fits.append((yield from portion(judge.family.lasso(keep), middle, stop)).best.fitted)
    return fits


def _predictions(
    race: NamedRace, fits: Mapping[str, Sequence[Coefficients]]
) -> Job[dict[str, list[Floats]]]:
    """Of each fold's rows, by that fold's fit."""
    predicted: dict[str, list[Floats]] = {name: [] for name in fits}
    for fold, test in enumerate(race.folds.tests):
        X = race.dataset.X[test]
        for name, its in fits.items():
            predicted[name].append(race.family.predict(its[fold], X))
            yield fold / len(race.folds.tests)
    return predicted


def _measure(
    race: NamedRace, name: str, actual: Sequence[Floats], predicted: Sequence[Floats]
) -> Job[Measures]:
    classes = race.dataset.classes is not None
    if classes and name == BASELINE:  # always guess the commoner class
        share = float(np.concatenate(actual).mean())
        return at_once(Measures(auc=0.5, accuracy=max(share, 1 - share)))
    return measure(actual, predicted, classes=classes)


def _baseline_last(entries: dict[str, Entry]) -> dict[str, Entry]:
    return dict(sorted(entries.items(), key=lambda entry: entry[0] == BASELINE))
