"""How each method tends to do over many simulated samples, whose truth is known."""

from htpy import Node

from featrace.analysis.stability import Ending, Survey
from featrace.messages import N_, _
from featrace.view.html.chart import bar
from featrace.view.html.widgets import grid, hint, method_label
from featrace.view.text.names import listed, method_name, optimism_meaning
from featrace.view.text.numbers import fixed, percent, signed

_FITS = {
    "exact": N_("{methods}: the truth"),
    "extra": N_("{methods}: extra features"),
    "missed": N_("{methods}: missed a true feature"),
}


def outcomes(survey: Survey, title: str) -> Node:
    tallies, truth = survey.tallies, survey.race.truth or frozenset()
    found = {name: tally.share_of(truth) for name, tally in tallies.items()}
    won = {name: tally.won / tally.raced for name, tally in tallies.items()}
    work = {name: tally.work / tally.raced for name, tally in tallies.items()}
    reported = {name: tally.cv_r2 / tally.raced for name, tally in tallies.items()}
    fresh = {name: tally.fresh_r2 / tally.raced for name, tally in tallies.items()}
    optimism = {name: reported[name] - fresh[name] for name in tallies}
    most, widest = max(work.values()), max(0.05, *optimism.values())
    rows: list[list[Node]] = [
        [_("Found the truth"), *(bar(share, n, percent(share)) for n, share in found.items())],
        [_("Won"), *(bar(share, n, percent(share)) for n, share in won.items())],
        [_("Models scored"), *(bar(w / most, n, fixed(w, 1)) for n, w in work.items())],
        [_("Features kept"), *(fixed(sum(tally.inclusion), 1) for tally in tallies.values())],
        [_("CV R²"), *map(fixed, reported.values())],
        [_("R² on new rows"), *map(fixed, fresh.values())],
        [_("Optimism"), *(bar(gap / widest, n, signed(gap, 3)) for n, gap in optimism.items())],
    ]
    return [
        grid(title, [_("Measure"), *map(method_label, tallies)], rows, "bars", key="outcomes"),
        hint(_("The last five rows are averages."), optimism_meaning()),
    ]


def describe_ending(ending: Ending) -> str:
    parts = [
        _(sentence, methods=listed(methods))
        for fit, sentence in _FITS.items()
        if (methods := [method_name(name) for name, its in ending.fits if its == fit])
    ]
    return _("{method} wins.", method=method_name(ending.winner)) + " " + ". ".join(parts) + "."
