"""A finished race as plain data and notes, the same in every interface."""

from itertools import groupby
from typing import Any

from featrace.data.dataset import Dataset
from featrace.engine.folds import Folds
from featrace.engine.rules import P_VALUE, Judge
from featrace.engine.search import Look
from featrace.lab.contest import Contest
from featrace.lab.honest import Honest
from featrace.lab.relations import relations
from featrace.view import moves
from featrace.view.numbers import plain
from featrace.view.vocabulary import listed, p_value_warning, quoted
from featrace.words import _

INTERCEPT = "(intercept)"


def input_record(dataset: Dataset, folds: Folds, judge: Judge) -> dict[str, Any]:
    return {
        "target": dataset.target,
        "features": list(dataset.names),
        "rows_used": len(dataset.y),
        "rows_dropped": dataset.rows_dropped,
        "missing": dict(dataset.missing),
        "set_aside": dict(dataset.set_aside),
        "baselines": {name: levels[0] for name, levels in dataset.levels.items()},
        "truth": None if dataset.truth is None else list(dataset.truth),
        "folds": len(folds.tests),
        "shuffled": folds.shuffled,
        "pooled": judge.table.pooled,
        "notes": input_notes(dataset, folds, judge),
    }


def honest_key(contest: Contest) -> str:
    return "nested_cv_r2" if contest.truth is None else "fresh_r2"


def race_record(contest: Contest, honest: Honest | None) -> dict[str, Any]:
    key = honest_key(contest)
    methods = {name: method_record(contest, name) for name in contest.race.tracks}
    for name, record in methods.items():
        record[key] = honest.scores.get(name) if honest else None
    return input_record(contest.dataset, contest.folds, contest.judge) | {
        "rule": contest.rule.name,
        "threshold": None if contest.rule.threshold is None else contest.judge.threshold,
        "keep": contest.named(contest.race.keep),
        "winner": contest.race.verdict.winner,
        "decided_by": contest.race.verdict.decided_by,
        key: honest.winner if honest else None,
        "methods": methods,
    }


def method_record(contest: Contest, method: str) -> dict[str, Any]:
    looks = contest.race.tracks[method]
    if not looks:
        reason = moves.cannot_start(contest)
        return {"features": [], "cv_r2": None, "models_scored": 0, "moves": [], "note": reason}
    intercept, slopes = model_terms(contest, looks[-1].features)
    return {
        "features": contest.named(looks[-1].features),
        "cv_r2": looks[-1].cv_r2,
        "models_scored": looks[-1].models_scored,
        "moves": move_records(contest, looks),
        "intercept": intercept,
        "coefficients": slopes,
    }


def move_records(contest: Contest, looks: tuple[Look, ...]) -> list[dict[str, Any]]:
    return [
        {
            "action": "remove" if look.move in look.features else "add",
            "feature": contest.dataset.names[look.move],
            "value": float(look.judgement.values[look.move]),
        }
        for look in looks
        if look.move is not None
    ]


def model_terms(contest: Contest, features: frozenset[int]) -> tuple[float, dict[str, float]]:
    """The intercept, and the coefficient of each of the model's columns by name."""
    intercept, slopes = contest.coefficients(features)
    names, spans = contest.dataset.column_names, contest.table.cv.spans
    return intercept, {names[c]: float(slopes[c]) for f in sorted(features) for c in spans[f]}


def coefficient_rows(contest: Contest) -> list[tuple[str, list[float | None]]]:
    """For the intercept and each column that some final model uses, its value in each."""
    models = [model_terms(contest, look.features) for look in contest.race.finals.values()]
    rows: list[tuple[str, list[float | None]]] = [(INTERCEPT, [first for first, _rest in models])]
    for name in contest.dataset.column_names:
        if any(name in slopes for _first, slopes in models):
            rows.append((name, [slopes.get(name) for _first, slopes in models]))
    return rows


def coefficient_table(contest: Contest) -> list[list[str]]:
    return [
        [term, *("–" if slope is None else plain(slope, 6) for slope in slopes)]
        for term, slopes in coefficient_rows(contest)
    ]


def baseline_note(contest: Contest) -> str:
    """The level that the final models' coefficients for each text feature are measured from."""
    used = frozenset().union(*(look.features for look in contest.race.finals.values()))
    levels = contest.dataset.levels
    baselines = [f"{name}={levels[name][0]}" for name in contest.named(used) if name in levels]
    if not baselines:
        return ""
    return _("Each level is compared with its baseline: {levels}.", levels=", ".join(baselines))


def notes(contest: Contest) -> list[str]:
    return input_notes(contest.dataset, contest.folds, contest.judge)


def input_notes(dataset: Dataset, folds: Folds, judge: Judge) -> list[str]:
    found = preparation_notes(dataset)
    found += [
        _("Set aside {name}: {reason}", name=quoted(name), reason=reason.removesuffix(".") + ".")
        for name, reason in dataset.set_aside.items()
    ]
    if folds.shuffled:
        found.append(
            _(
                "The rows are shuffled into folds, as by KFold({k}, shuffle=True, random_state=0).",
                k=len(folds.tests),
            )
        )
    if judge.table.pooled:
        found.append(
            _(
                "Some fold has too few rows, or a constant target, for an R² of its own. "
                "So CV R² is the R² of all the folds' predictions, pooled."
            )
        )
    return found + _exact_relations(dataset, judge) + [p_value_warning()] * (judge.rule is P_VALUE)


def preparation_notes(dataset: Dataset) -> list[str]:
    if not dataset.rows_dropped:
        return []
    worst_first = sorted(dataset.missing.items(), key=lambda empty: -empty[1])
    counts = [f"{quoted(name)}\u00a0({count})" for name, count in worst_first if count]
    note = _(
        "Dropped {n} of {rows} rows as incomplete. Empty cells: {counts}.",
        n=dataset.rows_dropped,
        rows=dataset.rows_dropped + len(dataset.y),
        counts=listed(counts, most=12),
    )
    if 4 * (dataset.rows_dropped - dataset.missing.get(dataset.target, 0)) > len(dataset.y):
        note += " " + _("To keep more rows, leave out the emptiest features.")
    return [note]


def _exact_relations(dataset: Dataset, judge: Judge) -> list[str]:
    """Notes that name dependent columns, and the columns that give the target away."""
    names = [quoted(name) for name in dataset.column_names]
    dependencies, giveaways = relations(judge.table)
    owners = [quoted(dataset.names[feature]) for feature in judge.factors.owners]
    found = []
    for owner, grouped in groupby(dependencies, key=lambda group: owners[group[-1]]):
        groups = list(grouped)
        if len(groups) == 1:
            found.append(_dependency([names[column] for column in groups[0]]))
            continue
        sources = dict.fromkeys(owners[column] for group in groups for column in group)
        found.append(
            _(
                "{n} levels of {name} follow exactly from {sources}, so they add nothing.",
                n=len(groups),
                name=owner,
                sources=listed([source for source in sources if source != owner], most=8),
            )
        )
    if giveaways:
        found.append(
            _(
                "The target is fitted perfectly by {names}: check that it is not given away.",
                names=listed([names[column] for column in giveaways], most=8),
            )
        )
    return found


def _dependency(names: list[str]) -> str:
    *sources, name = names
    if not sources:
        return _("{name} never varies, so it adds nothing.", name=name)
    return _(
        "{name} follows exactly from {sources}, so it adds nothing beside them.",
        name=name,
        sources=listed(sources, most=8),
    )
