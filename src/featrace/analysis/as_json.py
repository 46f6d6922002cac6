"""Every record as plain data: what `--json` prints, and what the library's results hold."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from featrace.analysis.coefficients import INTERCEPT, FinalModel
from featrace.analysis.notes import cannot_start
from featrace.engine.family import standard_error

if TYPE_CHECKING:
    from featrace.analysis.comparison import Comparison
    from featrace.analysis.named_race import NamedRace, Problem
    from featrace.analysis.record import RaceRecord
    from featrace.analysis.sizes import SizedModel
    from featrace.analysis.subsets_and_lasso import LassoRecord, SubsetsRecord
    from featrace.analysis.tally import Tally
    from featrace.analysis.wild_cell import WildCell
    from featrace.engine.lasso.penalty import Choice
    from featrace.engine.rules import Judge
    from featrace.messages import Message

Json = dict[str, Any]
MOST_MODELS = 200  # so that a result does not grow with the resamples


def honest_key(race: NamedRace) -> str:
    return "nested_cv_r2" if race.truth is None else "fresh_r2"


def race_json(record: RaceRecord) -> Json:
    race, honest, key = record.race, record.honest, honest_key(record.race)
    methods = {
        method: _method(record, method) | {key: honest.scores.get(method) if honest else None}
        for method in race.tracks
    }
    return _race_inputs(record) | {
        "winner": race.verdict.winner,
        "decided_by": race.verdict.decided_by,
        key: honest.winner if honest else None,
        "methods": methods,
        "comparison": _comparison(record.comparison) if record.comparison else None,
    }


def selection_json(record: RaceRecord, method: str) -> Json:
    named = {"method": method, "candidates": list(record.race.dataset.names)}
    return _race_inputs(record) | named | _method(record, method)


def stability_json(record: RaceRecord) -> Json:
    assert record.survey is not None
    race, tallies = record.race, record.survey.tallies
    return _race_inputs(record) | {
        "resamples": record.survey.done,
        "methods": {method: _tally(race, method, tally) for method, tally in tallies.items()},
    }


def subsets_json(record: SubsetsRecord, *, detail: bool = False) -> Json:
    found = _inputs(record.problem, record.judge, record.notes) | {
        "rule": record.judge.rule.name,
        "models": record.found.count,
        "best": [
            {"size": size, "features": record.problem.named(features), "value": value}
            for size, features, value in record.found.best
            if size
        ],
        "best_size": record.best_size,
    }
    return found | {"by_size": by_size_json(record)} if detail else found


def by_size_json(record: SubsetsRecord) -> Json:
    paths = {
        name: [_sized(record.problem, model) for model in path if model.size]
        for name, path in record.sizes.paths.items()
    }
    empty = dict.fromkeys(("best", "forward", "backward"))
    return {**empty, **paths, "choices": record.sizes.choices}


def lasso_json(record: LassoRecord) -> Json:
    dataset, path = record.problem.dataset, record.path
    columns = dataset.column_names
    return _inputs(record.problem, record.judge, record.notes) | {
        "candidates": list(dataset.names),
        "entry_order": [dataset.names[feature] for feature in path.entry_order],
        **_lasso_choice(record, path.best),
        "one_se": _lasso_choice(record, path.one_se),
        "events": [
            {"action": action, "column": columns[column], "alpha": float(alpha)}
            for action, column, alpha in path.events
        ],
    }


def moves_json(race: NamedRace, method: str) -> list[Json]:
    return [
        {
            "action": "remove" if look.move in look.features else "add",
            "feature": race.dataset.names[look.move],
            "value": float(look.judgement.values[look.move]),
        }
        for look in race.tracks[method]
        if look.move is not None
    ]


def _inputs(problem: Problem, judge: Judge, notes: Iterable[Message]) -> Json:
    dataset, plan, terms = problem
    return {
        "target": dataset.target,
        "family": dataset.family,
        "event": dataset.classes[1] if dataset.classes else None,
        "features": list(dataset.names),
        "keep": [name for name in dataset.names if name in terms.keep],
        "rows_used": len(dataset.y),
        "rows_dropped": dataset.rows_dropped,
        "missing": dict(dataset.missing),
        "filled": dict(dataset.filled),
        "excluded": list(dataset.excluded),
        "set_aside": {name: str(reason) for name, reason in dataset.set_aside.items()},
        "baselines": {name: levels[0] for name, levels in dataset.levels.items()},
        "truth": None if dataset.truth is None else list(dataset.truth),
        "folds": len(plan.folds.tests),
        "fold_plan": {"kind": plan.kind, "column": plan.column},
        "shuffled": plan.shuffled,
        "fold_seed": plan.dealer.seed,
        "pooled": judge.family.pooled,
        "notes": [str(note) for note in notes],
    }


def _race_inputs(record: RaceRecord) -> Json:
    race = record.race
    return _inputs(race.problem, race.judge, record.notes) | {
        "rule": race.rule.name,
        "threshold": None if race.rule.threshold is None else float(race.judge.threshold),
        "size": None if race.terms.size is None else int(race.terms.size),
        "wild_cell": _wild_cell(record.wild_cell) if record.wild_cell else None,
    }


def _wild_cell(cell: WildCell) -> Json:
    return {
        "row": cell.row_number,
        "column": cell.column,
        "value": cell.value,
        "without": {
            "added": list(cell.added),
            "removed": list(cell.removed),
            "cv_r2": cell.cv_r2[1],
        },
    }


def _method(record: RaceRecord, method: str) -> Json:
    race = record.race
    if method not in race.finals:
        reason = str(cannot_start(race))
        return {"features": [], "cv_r2": None, "models_scored": 0, "moves": [], "note": reason}
    last = race.finals[method]
    return {
        "features": race.named(last.features),
        "cv_r2": last.cv_r2,
        "models_scored": last.models_scored,
        "moves": moves_json(race, method),
        **_model(record.model_of(method), odds=race.dataset.classes is not None),
    }


def _model(model: FinalModel, *, odds: bool) -> Json:
    found = {
        "intercept": model.intercept.estimate,
        "coefficients": {term.name: term.estimate for term in model.slopes},
        "intercept_standard_error": model.intercept.standard_error,
        "standard_errors": {term.name: term.standard_error for term in model.slopes},
    }
    if odds:
        found["odds_ratios"] = {term.name: term.odds_ratio for term in model.slopes}
    return found


def _comparison(comparison: Comparison) -> Json:
    found = {}
    for name, entry in comparison.entries.items():
        found[name] = {"score": entry.score, "standard_error": entry.standard_error}
        found[name] |= {key: x for key, x in entry.measures._asdict().items() if x is not None}
    return found


def _tally(race: NamedRace, method: str, tally: Tally) -> Json:
    names, intervals = race.dataset.names, tally.intervals()
    terms, chosen = [INTERCEPT, *race.dataset.column_names], race.finals[method].features
    while terms[0] in terms[1:]:  # a column has its name
        terms[0] += "′"
    return {
        "features": race.named(chosen),
        "came_back": tally.share_of(chosen),
        "resamples": tally.raced,
        "distinct": tally.distinct,
        "inclusion": dict(zip(names, tally.inclusion, strict=True)),
        "models": [
            {"features": race.named(model.features), "share": model.share}
            for model in tally.commonest(MOST_MODELS)
        ],
        "intervals": {} if intervals is None else dict(zip(terms, intervals.tolist(), strict=True)),
        "stand_ins": [
            {"features": [names[first], names[second]], "either": either, "both": both}
            for first, second, either, both in tally.stand_ins()
        ],
    }


def _sized(problem: Problem, model: SizedModel) -> Json:
    return {
        "size": model.size,
        "features": problem.named(model.features),
        "value": model.value,
        "training_r2": model.training_r2,
        "cv_r2": model.cv_r2,
        "standard_error": model.standard_error,
        **model.criteria,
    }


def _lasso_choice(record: LassoRecord, choice: Choice) -> Json:
    return {
        "features": record.problem.named(choice.features),
        "cv_r2": choice.cv_r2,
        "standard_error": float(standard_error(choice.fold_losses)),
        "alpha": float(choice.alpha),
        "intercept": choice.fitted.intercept,
        "coefficients": record.coefficients(choice),
    }
