"""A finished race as plain data and notes, the same in every interface."""

from typing import Any

from featrace.analysis.fold_plans import FoldPlan
from featrace.analysis.honest import Honest
from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import cannot_start, input_notes
from featrace.data.dataset import Dataset
from featrace.engine.rules import Judge
from featrace.engine.search import Look

INTERCEPT = "(intercept)"


def input_record(dataset: Dataset, plan: FoldPlan, judge: Judge) -> dict[str, Any]:
    return {
        "target": dataset.target,
        "features": list(dataset.names),
        "rows_used": len(dataset.y),
        "rows_dropped": dataset.rows_dropped,
        "missing": dict(dataset.missing),
        "set_aside": {name: str(reason) for name, reason in dataset.set_aside.items()},
        "baselines": {name: levels[0] for name, levels in dataset.levels.items()},
        "truth": None if dataset.truth is None else list(dataset.truth),
        "folds": len(plan.folds.tests),
        "shuffled": plan.shuffled,
        "pooled": judge.family.pooled,
        "notes": [str(note) for note in input_notes(dataset, plan, judge)],
    }


def honest_key(race: NamedRace) -> str:
    return "nested_cv_r2" if race.truth is None else "fresh_r2"


def race_record(race: NamedRace, honest: Honest | None) -> dict[str, Any]:
    key = honest_key(race)
    methods = {name: method_record(race, name) for name in race.tracks}
    for name, record in methods.items():
        record[key] = honest.scores.get(name) if honest else None
    return input_record(race.dataset, race.plan, race.judge) | {
        "rule": race.rule.name,
        "threshold": None if race.rule.threshold is None else race.judge.threshold,
        "keep": race.named(race.keep),
        "winner": race.verdict.winner,
        "decided_by": race.verdict.decided_by,
        key: honest.winner if honest else None,
        "methods": methods,
    }


def method_record(race: NamedRace, method: str) -> dict[str, Any]:
    looks = race.tracks[method]
    if not looks:
        reason = str(cannot_start(race))
        return {"features": [], "cv_r2": None, "models_scored": 0, "moves": [], "note": reason}
    intercept, slopes = model_terms(race, looks[-1].features)
    return {
        "features": race.named(looks[-1].features),
        "cv_r2": looks[-1].cv_r2,
        "models_scored": looks[-1].models_scored,
        "moves": move_records(race, looks),
        "intercept": intercept,
        "coefficients": slopes,
    }


def move_records(race: NamedRace, looks: tuple[Look, ...]) -> list[dict[str, Any]]:
    return [
        {
            "action": "remove" if look.move in look.features else "add",
            "feature": race.dataset.names[look.move],
            "value": float(look.judgement.values[look.move]),
        }
        for look in looks
        if look.move is not None
    ]


def model_terms(race: NamedRace, features: frozenset[int]) -> tuple[float, dict[str, float]]:
    """The intercept, and the coefficient of each of the model's columns by name."""
    intercept, slopes = race.coefficients(features)
    names, spans = race.dataset.column_names, race.family.spans
    return intercept, {names[c]: float(slopes[c]) for f in sorted(features) for c in spans[f]}


def coefficient_rows(race: NamedRace) -> list[tuple[str, list[float | None]]]:
    """For the intercept and each column that some final model uses, its value in each."""
    models = [model_terms(race, look.features) for look in race.finals.values()]
    rows: list[tuple[str, list[float | None]]] = [(INTERCEPT, [first for first, _rest in models])]
    for name in race.dataset.column_names:
        if any(name in slopes for _first, slopes in models):
            rows.append((name, [slopes.get(name) for _first, slopes in models]))
    return rows
