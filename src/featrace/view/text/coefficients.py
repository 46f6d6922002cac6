"""A final model's coefficients, as text."""

from math import floor, inf, log10

from featrace.analysis.coefficients import FinalModel, Term, odds_ratio
from featrace.analysis.named_race import NamedRace
from featrace.messages import _, ngettext
from featrace.view.text.names import label, listed, method_name, quoted
from featrace.view.text.numbers import percent
from featrace.view.text.tables import NOTHING, TextTable, figure, without_empty_columns


def model_title(model: FinalModel) -> str:
    methods = listed([method_name(method) for method in model.methods])
    return ngettext(
        "{methods}: {n} feature", "{methods}: {n} features", len(model.features), methods=methods
    )


def term_table(race: NamedRace, model: FinalModel) -> TextTable:
    """For a yes-or-no target, the interval is that of the odds ratio."""
    odds = race.dataset.classes is not None
    titles = [_("Term"), _("Estimate"), _("Std. error"), _("Picked"), _("Odds ratio")]
    rows = [
        [
            _("(intercept)") if term.feature is None else label(race, term.name),
            _estimate(model, term),
            figure(term.standard_error, 3),
            "" if term.picked is None else percent(term.picked),
            _odds(term.odds_ratio, term) if odds and term.feature is not None else "",
            _interval(term, odds=odds),
        ]
        for term in model.terms
    ]
    return without_empty_columns([*titles, _("95% interval")], rows)


def _estimate(model: FinalModel, term: Term) -> str:
    if not term.runs_away:
        return figure(term.estimate)
    if model.separates and (len(model.slopes) > 1 or term.feature is None):  # any sign would do
        return _("not finite")
    return "+∞" if term.estimate > 0 else "−∞"


def _odds(ratio: float | None, term: Term) -> str:
    """A ratio near 1 gets more digits, so that its distance from 1 shows."""
    if ratio == inf:
        return "∞"
    nearness = -floor(log10(abs(term.estimate) or 1)) - 1
    return figure(ratio, 3 + min(max(nearness, 0), 6))


def _interval(term: Term, *, odds: bool) -> str:
    if term.interval is None or (odds and term.odds_ratio is None):
        return ""
    low, high = (_odds(odds_ratio(end), term) if odds else figure(end, 3) for end in term.interval)
    return _("{low} to {high}", low=low, high=high)


def term_notes(race: NamedRace, model: FinalModel) -> list[str]:
    """How to read the table."""
    if model.separates:
        return [_("This model separates the two classes, so it has no errors or odds ratios.")]
    found, dataset = [], race.dataset
    if model.intercept.interval:
        found.append(
            _(
                "The standard errors take the features as given. The intervals are often wider, "
                "because they come from repeating the whole selection, where a feature that is "
                "not picked has no effect."
            )
        )
    elif model.features - race.keep:
        found.append(_("The standard errors ignore the selection, so they tend to be too small."))
    if dataset.classes and any(term.odds_ratio is not None for term in model.slopes):
        found.append(
            _(
                "One more unit of a term multiplies the odds of {event} by its odds ratio.",
                event=quoted(label(race, dataset.classes[1])),
            )
        )
        if model.intercept.interval:
            found.append(_("The intervals are those of the odds ratios."))
    used = race.named(model.features)
    if baselines := [
        f"{name}={dataset.levels[name][0]}" for name in used if name in dataset.levels
    ]:
        found.append(
            _("Each level is compared with its baseline: {levels}.", levels=", ".join(baselines))
        )
    if filled := [quoted(name) for name in used if name in dataset.filled]:
        found.append(
            _(
                "Gaps in {names} are filled with the mean, and marked by a term of their own.",
                names=listed(filled),
            )
        )
    if any(term.standard_error is None for term in model.terms):
        found.append(_("These rows cannot determine a term whose error is {dash}.", dash=NOTHING))
    return found
