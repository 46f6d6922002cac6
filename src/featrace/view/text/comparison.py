"""The honest table, and whether selection was worth it, in words."""

from featrace.analysis.comparison import BASELINE, FULL, LASSO, Comparison, Entry
from featrace.analysis.honest import WINNER
from featrace.analysis.named_race import NamedRace
from featrace.data.simulated.samples import FRESH_ROWS
from featrace.engine.race import TIE_BAND
from featrace.messages import N_, _
from featrace.view.text.names import label, method_name, quoted
from featrace.view.text.numbers import count, fixed
from featrace.view.text.tables import NOTHING, TextTable, figure, without_empty_columns

_NAMES = {
    WINNER: N_("Taking the winner"),
    FULL: N_("Every feature"),
    LASSO: N_("The lasso"),
    BASELINE: N_("No features"),
}
_VERDICTS = {
    (FULL, "better"): N_(
        "Selection predicts better than every feature together: {ours} to {theirs}."
    ),
    (FULL, "worse"): N_(
        "Selection predicts worse than every feature together: {ours} to {theirs}."
    ),
    (FULL, "close"): N_(
        "Selection scores {ours}, and every feature together {theirs}: too close to call."
    ),
    (LASSO, "better"): N_("The lasso does worse than selection, at {theirs}."),
    (LASSO, "worse"): N_("The lasso does better than selection, at {theirs}."),
    (LASSO, "close"): N_("The lasso, at {theirs}, is about level with selection."),
}


def entry_name(name: str) -> str:
    return _(_NAMES[name]) if name in _NAMES else method_name(name)


def honest_title(race: NamedRace) -> str:
    return _("Nested CV R²") if race.truth is None else _("R² on new rows")


def honest_explanation(race: NamedRace) -> str:
    why = _("A search chooses whatever scores best on these rows, so its CV R² may flatter it.")
    if race.truth is None:
        how = _("Nested CV repeats the whole search inside each fold, and scores it on the rest.")
    else:
        how = _(
            "Here each final model predicts {n} new rows that it never saw.",
            n=count(FRESH_ROWS),
        )
    return f"{why} {how}"


def honest_table(race: NamedRace, comparison: Comparison) -> TextTable:
    titles = [_("Model"), _("CV R²"), honest_title(race), _("Typical error"), _("AUC")]
    rows = [
        [
            entry_name(name),
            fixed(race.finals[name].cv_r2) if name in race.finals else "",
            _score(entry),
            figure(entry.measures.error, 3),
            NOTHING if entry.measures.auc is None else fixed(entry.measures.auc),
            NOTHING if entry.measures.accuracy is None else f"{entry.measures.accuracy:.1%}",
        ]
        for name, entry in comparison.entries.items()
    ]
    return without_empty_columns([*titles, _("Accuracy")], rows)


def _score(entry: Entry) -> str:
    error = "" if entry.standard_error is None else f" ± {fixed(entry.standard_error)}"
    return fixed(entry.score) + error


def worth_it(race: NamedRace, comparison: Comparison) -> list[str]:
    """The verdict first, and then what the score means for one prediction."""
    if comparison.selection not in comparison.entries:
        return [
            _("The search could not be repeated in every fold: too few rows, or a perfect fit.")
        ]
    ours, baseline = (comparison.entries[name] for name in (comparison.selection, BASELINE))
    if len(race.folds.tests) == 1:  # one split cannot say how much of a gap is luck
        return _in_practice(race, ours, baseline)
    gaps = {rival: gap for rival in (FULL, LASSO, BASELINE) if (gap := comparison.gap(rival))}
    found = []
    if gaps.pop(BASELINE).outcome != "better":  # then to beat a rival is nothing to boast of
        gaps = {rival: gap for rival, gap in gaps.items() if gap.outcome == "worse"}
        found.append(
            _(
                "Selection scores {ours}, which is not clearly better than {theirs} with no "
                "features at all.",
                ours=fixed(ours.score),
                theirs=fixed(baseline.score),
            )
        )
    for rival, gap in gaps.items():
        theirs = fixed(comparison.entries[rival].score)
        found.append(_(_VERDICTS[rival, gap.outcome], ours=fixed(ours.score), theirs=theirs))
        if (rival, gap.outcome) == (FULL, "close") and gap.margin > TIE_BAND:
            found.append(_("The gap is within the standard error, {x}.", x=fixed(gap.margin)))
    if FULL not in comparison.entries:
        found.append(_("There are too few rows to fit every feature together."))
    return found + _in_practice(race, ours, baseline)


def _in_practice(race: NamedRace, ours: Entry, baseline: Entry) -> list[str]:
    if ours.measures.accuracy is None or baseline.measures.accuracy is None:
        sentence = _(
            "A prediction of {target} is typically off by {error}; with no features, by {plain}.",
            target=quoted(label(race, race.dataset.target)),
            error=figure(ours.measures.error, 3),
            plain=figure(baseline.measures.error, 3),
        )
    else:
        sentence = _(
            "The selected model is right for {ours} of unseen rows. Always guessing the commoner "
            "class is right for {plain}.",
            ours=f"{ours.measures.accuracy:.0%}",
            plain=f"{baseline.measures.accuracy:.0%}",
        )
    return [sentence]
