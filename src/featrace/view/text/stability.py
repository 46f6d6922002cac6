"""What repeating the selection on bootstrap resamples showed, in words and tables."""

from featrace.analysis.named_race import NamedRace
from featrace.analysis.stability import Survey
from featrace.messages import N_, _, ngettext
from featrace.view.text.names import feature_list, label, labels, method_name, quoted
from featrace.view.text.numbers import count, percent
from featrace.view.text.tables import TextTable

_UNITS = {
    "groups": N_("Each group is drawn whole."),
    "copies": N_("A row and its copies are drawn together."),
    "time": N_("Rows are drawn in stretches of time."),
}


def resampling_explanation(race: NamedRace) -> str:
    drawn = _(
        "A resample draws rows from the table at random, so that some come twice and some not at "
        "all. The whole selection is run again on each."
    )
    related = race.dataset.related
    return f"{drawn} {_(_UNITS[related.kind])}" if related else drawn


def steadiness(survey: Survey, method: str) -> str:
    """How many models a method ended on, and how often on the one that it chose."""
    tally, who = survey.tallies.get(method), method_name(method)
    if tally is None:
        return _("{method} could not be run on the resamples.", method=who)
    share = tally.share_of(survey.race.finals[method].features)
    if share == 1:
        found = _("{method} chose this same model in every resample.", method=who)
    else:
        models = ngettext(
            "In {raced} resamples, {method} ended on {models} model.",
            "In {raced} resamples, {method} ended on {models} different models.",
            tally.distinct,
            raced=count(tally.raced),
            models=count(tally.distinct),
            method=who,
        )
        back = _("The one chosen here came back in {share} of them.", share=percent(share))
        found = " ".join([models, back if share else _("The one chosen here never came back.")])
    if failed := survey.done - tally.raced:
        found += " " + ngettext(
            "{n} more resample could not be raced.",
            "{n} more resamples could not be raced.",
            failed,
        )
    return found


def stand_in_sentences(survey: Survey, method: str) -> list[str]:
    names, tally = labels(survey.race), survey.tallies.get(method)
    return [
        _(
            "{first} and {second} stand in for each other: at least one is picked in {either} of "
            "resamples, but both in {both}.",
            first=quoted(names[pair.first]),
            second=quoted(names[pair.second]),
            either=percent(pair.either),
            both=percent(pair.both),
        )
        for pair in (tally.stand_ins() if tally else ())
    ]


def inclusion_table(survey: Survey) -> TextTable:
    """The most often picked first. A star marks the features of each method's own model."""
    race, shares = survey.race, {name: tally.inclusion for name, tally in survey.tallies.items()}
    order = survey.most_picked_first
    rows = [
        [
            label(race, race.dataset.names[f]),
            *("★ " * (f in race.finals[m].features) + percent(its[f]) for m, its in shares.items()),
        ]
        for f in order
    ]
    return TextTable([_("Feature"), *map(method_name, shares)], rows)


def commonest_table(survey: Survey, method: str) -> TextTable:
    race, chosen = survey.race, survey.race.finals[method].features
    rows = [
        ["★ " * (features == chosen) + percent(share), feature_list(race, features)]
        for features, share, _seed in survey.tallies[method].commonest(5)
    ]
    return TextTable(
        [_("Share"), _("Commonest models of {method}", method=method_name(method))], rows
    )


def inclusion_note() -> str:
    return _("★ marks what was chosen on the table itself.")
