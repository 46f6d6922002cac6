"""The models that a race ends on, term by term, with how far each number can be trusted."""

from __future__ import annotations

from math import exp, inf, isfinite
from typing import TYPE_CHECKING, NamedTuple

from featrace.analysis.named_race import NamedRace
from featrace.engine.family import Coefficients
from featrace.jobs import Job, portion

if TYPE_CHECKING:
    from featrace.analysis.stability import Survey

INTERCEPT = "(intercept)"
LARGEST_POWER = 709  # of e, that a float can hold


class Term(NamedTuple):
    name: str  # of a column
    feature: int | None  # None for the intercept
    estimate: float
    standard_error: float | None  # the ordinary one; None if it is dependent or runs away
    picked: float | None = None  # the share of resamples that picked its feature
    interval: tuple[float, float] | None = None  # from the bootstrap of the whole selection

    @property
    def runs_away(self) -> bool:
        """Whether it separates some rows' classes, so that its true estimate is infinite."""
        return self.standard_error is None and self.estimate != 0

    @property
    def odds_ratio(self) -> float | None:
        """Of a logistic model's slope."""
        undefined = self.feature is None or self.standard_error is None
        return None if undefined or self.estimate >= LARGEST_POWER else odds_ratio(self.estimate)


class FinalModel(NamedTuple):
    methods: tuple[str, ...]  # those that end on it; the bootstrap's figures are the first one's
    features: frozenset[int]
    fit: Coefficients
    terms: tuple[Term, ...]  # the intercept first
    training_r2: float
    came_back: float | None = None  # the share of resamples that ended on exactly these features

    @property
    def intercept(self) -> Term:
        return self.terms[0]

    @property
    def separates(self) -> bool:
        """Whether it predicts every row's class perfectly."""
        return self.intercept.runs_away and all(term.standard_error is None for term in self.terms)

    @property
    def slopes(self) -> tuple[Term, ...]:
        return self.terms[1:]


def final_models(race: NamedRace) -> Job[tuple[FinalModel, ...]]:
    """Each different model once, the winner's first."""
    sharing: dict[frozenset[int], list[str]] = {}
    for method in sorted(race.finals, key=lambda method: method != race.verdict.winner):
        sharing.setdefault(race.finals[method].features, []).append(method)
    models = []
    for done, (features, methods) in enumerate(sharing.items()):
        fitting = _final_model(race, features, tuple(methods))
        models.append((yield from portion(fitting, done / len(sharing), (done + 1) / len(sharing))))
    return tuple(models)


def _final_model(
    race: NamedRace, features: frozenset[int], methods: tuple[str, ...]
) -> Job[FinalModel]:
    fit = yield from portion(race.family.coefficients(features), 0, 0.3)
    errors = yield from portion(race.family.standard_errors(features), 0.3, 0.6)
    score = yield from portion(race.family.model(features, held_out=False).score(), 0.6, 1)
    names, estimates, spreads = (INTERCEPT, *race.dataset.column_names), _flat(fit), _flat(errors)
    terms = tuple(
        Term(names[at], feature, estimates[at], spreads[at] if isfinite(spreads[at]) else None)
        for at, feature in _places(race, features)
    )
    return FinalModel(methods, features, fit, terms, 1 - score.loss)


def with_bootstrap(model: FinalModel, survey: Survey | None) -> FinalModel:
    """The model with what the resamples so far say of it."""
    if survey is None or model.methods[0] not in survey.tallies:
        return model
    tally = survey.tallies[model.methods[0]]
    inclusion, intervals = tally.inclusion, tally.intervals()
    terms = tuple(
        term._replace(
            picked=None if feature is None else inclusion[feature],
            interval=None if intervals is None else tuple(intervals[at].tolist()),
        )
        for term, (at, feature) in zip(
            model.terms, _places(survey.race, model.features), strict=True
        )
    )
    return model._replace(terms=terms, came_back=tally.share_of(model.features))


def odds_ratio(log_odds: float) -> float:
    return exp(log_odds) if log_odds < LARGEST_POWER else inf


def _places(race: NamedRace, features: frozenset[int]) -> list[tuple[int, int | None]]:
    """Each term's place among the intercept and all the columns, and its feature."""
    spans = race.family.spans
    return [(0, None), *((1 + column, f) for f in sorted(features) for column in spans[f])]


def _flat(coefficients: Coefficients) -> list[float]:
    return [float(coefficients.intercept), *coefficients.slopes.tolist()]
