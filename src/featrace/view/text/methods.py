"""What was done, as a list of facts and as a paragraph for a paper."""

from featrace.analysis.comparison import FULL, LASSO
from featrace.analysis.named_race import NamedRace, Problem
from featrace.analysis.record import RaceRecord
from featrace.engine.race import TIE_BAND
from featrace.messages import N_, _, ngettext
from featrace.version import __version__
from featrace.view.text.names import label, listed, method_name, quoted, rule_name
from featrace.view.text.numbers import count, fixed, percent
from featrace.view.text.rules import demand

_FAMILIES = {"linear": N_("linear regression"), "logistic": N_("logistic regression")}


def target_name(problem: Problem) -> str:
    """With its event, if it is a yes-or-no target."""
    dataset = problem.dataset
    words = [dataset.target, *(dataset.classes or ())[1:]]
    return " = ".join(words if dataset.truth is None else map(_, words))


def folds_name(problem: Problem) -> str:
    plan, folds = problem.plan, len(problem.plan.folds.tests)
    if plan.column:
        return _("{k} folds by {name}", k=folds, name=plan.column)
    return ngettext("{n} fold ({how})", "{n} folds ({how})", folds, how=plan.label())


def heading(problem: Problem, *more: str) -> str:
    dataset = problem.dataset
    rows = len(dataset.y)
    parts = [
        _("Target: {name}", name=target_name(problem)),
        ngettext("{n} feature", "{n} features", len(dataset.names)),
        ngettext("{rows} row", "{rows} rows", rows, rows=count(rows)),
        folds_name(problem),
    ]
    return " · ".join([*parts, *more])


def facts(record: RaceRecord) -> list[tuple[str, str]]:
    """Those that apply, each with its title."""
    race, dataset = record.race, record.race.dataset
    rows = count(len(dataset.y))
    if dataset.rows_given > len(dataset.y):
        rows = _("{used} of {given}", used=rows, given=count(dataset.rows_given))
    found = [
        (_("Target"), target_name(race.problem)),
        (_("Model"), _(_FAMILIES[dataset.family])),
        (_("Rows"), rows),
        (_("Features"), str(len(dataset.names))),
        (_("Rule"), demand(race.judge)),
        (_("Size"), "" if race.terms.size is None else str(race.terms.size)),
        (_("Folds"), folds_name(race.problem)),
        (_("Forced in"), ", ".join(race.named(race.keep))),
        (_("Gaps filled"), ", ".join(dataset.filled)),
        (_("Left out"), ", ".join([*dataset.excluded, *dataset.set_aside])),
    ]
    return [(title, text) for title, text in found if text]


def methods_paragraph(record: RaceRecord) -> str:
    race = record.race
    parts = [*_data(race), *_search(race), *_honesty(record), *_resampling(record)]
    return " ".join([*parts, _("The analysis used featrace {version}.", version=__version__)])


def _names(race: NamedRace, names: list[str]) -> str:
    return listed([quoted(label(race, name)) for name in names], most=30)


def _data(race: NamedRace) -> list[str]:
    dataset = race.dataset
    found = [
        ngettext(
            "We modelled {target} by {family}, with {rows} rows and {n} candidate feature.",
            "We modelled {target} by {family}, with {rows} rows and {n} candidate features.",
            len(dataset.names),
            target=quoted(target_name(race.problem)),
            family=_(_FAMILIES[dataset.family]),
            rows=count(len(dataset.y)),
        )
    ]
    if dropped := dataset.rows_dropped:
        found.append(
            ngettext(
                "{n} incomplete row was dropped.", "{n} incomplete rows were dropped.", dropped
            )
        )
    if removed := dataset.rows_given - dropped - len(dataset.y):
        found.append(ngettext("We left out {n} row.", "We left out {n} rows.", removed))
    if dataset.filled:
        found.append(
            _(
                "Missing values of {names} were replaced by the mean, with an indicator for each "
                "such feature.",
                names=_names(race, list(dataset.filled)),
            )
        )
    return found


def _search(race: NamedRace) -> list[str]:
    winner = race.verdict.winner
    found = [
        _(
            "Features were chosen by {methods} selection, under the rule that {demand}.",
            methods=listed([method_name(method).lower() for method in race.finals]),
            demand=demand(race.judge),
        )
    ]
    if race.terms.size is not None:
        found.append(_("The size of the model was set to {n}.", n=race.terms.size))
    if race.keep:
        found.append(_("Every model held {names}.", names=_names(race, race.named(race.keep))))
    found.append(str(race.plan.describe()))
    if race.dataset.classes:
        found.append(_("R² here is McFadden's."))
    if len(race.finals) > 1 and race.rule.names_winner:
        found.append(
            _("We kept the final model that was best by {rule}.", rule=rule_name(race.rule))
        )
    elif len(race.finals) > 1:
        found.append(
            _(
                "Of the final models within {band} of the highest cross-validated R², we kept the "
                "smallest.",
                band=TIE_BAND,
            )
        )
    chosen = race.named(race.finals[winner].features)
    found.append(
        _("The chosen model has {names}.", names=_names(race, chosen))
        if chosen
        else _("No feature was chosen.")
    )
    return found


def _honesty(record: RaceRecord) -> list[str]:
    comparison = record.comparison
    if comparison is None or comparison.selection not in comparison.entries:
        return []
    ours = comparison.entries[comparison.selection]
    if record.race.truth is not None:
        found = [_("On new rows from the same simulation, its R² was {x}.", x=fixed(ours.score))]
    else:
        found = [
            _(
                "Nested cross-validation, which repeated the whole selection in each fold, gave "
                "an R² of {x}.",
                x=fixed(ours.score),
            )
        ]
    if ours.standard_error is not None:
        found.append(_("Its standard error across folds was {x}.", x=fixed(ours.standard_error)))
    rivals = {
        FULL: N_("The model with every feature scored {x} on the same rows."),
        LASSO: N_("The lasso scored {x}."),
    }
    return found + [
        _(sentence, x=fixed(comparison.entries[rival].score))
        for rival, sentence in rivals.items()
        if rival in comparison.entries
    ]


def _resampling(record: RaceRecord) -> list[str]:
    model = record.bootstrapped[0]
    if record.survey is None or model.came_back is None:
        return []
    found = [
        _(
            "{method} selection was repeated on {n} bootstrap resamples, and chose the same "
            "features in {share} of them.",
            method=method_name(model.methods[0]),
            n=count(record.survey.tallies[model.methods[0]].raced),
            share=percent(model.came_back),
        )
    ]
    if model.intercept.interval:
        found.append(
            _(
                "Intervals run from the 2.5th to the 97.5th percentile of the resamples' "
                "coefficients, with 0 for a feature that was not chosen."
            )
        )
    return found
