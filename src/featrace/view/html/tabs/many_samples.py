"""Many samples: how each method tends to do, and samples that went another way."""

import htpy as h
from htpy import Node

from featrace.analysis.resampling import Ending, Survey
from featrace.lab import link
from featrace.lab.scene import Scene
from featrace.messages import N_, InputError, _
from featrace.view.html.chart import bar
from featrace.view.html.slots import Slot, Slots, html
from featrace.view.html.widgets import (
    button,
    card,
    complaint,
    grid,
    hint,
    method_label,
    row,
    working,
)
from featrace.view.text.names import listed, method_name, optimism_meaning
from featrace.view.text.numbers import fixed, percent, signed

ENDINGS_SHOWN = 5
_FITS = {
    "exact": N_("{methods}: the truth"),
    "extra": N_("{methods}: extra features"),
    "missed": N_("{methods}: missed a true feature"),
}


def slots(scene: Scene) -> Slots:
    if scene.session.racing_own:
        sorry = _(
            "Your table is one sample, and no more can be drawn. Choose a simulated data set."
        )
        return {"many": Slot(html(card(_("Many samples"), h.p[sorry])))}
    survey = scene.results
    results: Node = None
    if isinstance(survey, InputError):
        results = complaint(survey)
    elif survey:
        results = [_outcomes(survey), _picks(survey), _endings(scene, survey)]
    elif scene.state.samples:
        cancel = button(_("Cancel"), "show", "samples:0")
        results = working(_("Racing {n} samples", n=scene.state.samples), cancel)
    offer = card(
        _("One race can be luck"),
        h.p[_("Race many samples of this data set, to see how each method usually behaves.")],
        row(
            button(_("Race 100 samples"), "show", "samples:100", "primary"),
            button(_("Race 1,000 samples"), "show", "samples:1000"),
        ),
    )
    return {"many": Slot(html(offer, results))}


def _outcomes(survey: Survey) -> Node:
    records = survey.records
    work = {name: record.work / record.raced for name, record in records.items()}
    reported = {name: record.cv_r2 / record.raced for name, record in records.items()}
    fresh = {name: record.fresh_r2 / record.raced for name, record in records.items()}
    optimism = {name: reported[name] - fresh[name] for name in records}
    widest = max(0.05, *optimism.values())
    rows: list[list[Node]] = [
        [_("Found the truth"), *(_share(survey, n, r.found) for n, r in records.items())],
        [_("Won"), *(_share(survey, n, r.won) for n, r in records.items())],
        [
            _("Models scored"),
            *(bar(w / max(work.values()), n, fixed(w, 1)) for n, w in work.items()),
        ],
        [_("Features kept"), *(fixed(r.picks.total() / r.raced, 1) for r in records.values())],
        [_("CV R²"), *map(fixed, reported.values())],
        [_("R² on new rows"), *map(fixed, fresh.values())],
        [_("Optimism"), *(bar(gap / widest, n, signed(gap, 3)) for n, gap in optimism.items())],
    ]
    title = _("Over samples 1 to {n}", n=survey.samples)
    return card(
        title,
        grid(title, [_("Measure"), *map(method_label, records)], rows, "bars"),
        hint(_("The last five rows are averages."), optimism_meaning()),
    )


def _picks(survey: Survey) -> Node:
    truth = survey.first.truth or frozenset()
    rows = [
        [
            [name, h.span(".true")[_("true")] if feature in truth else None],
            *(_share(survey, n, record.picks[feature]) for n, record in survey.records.items()),
        ]
        for feature, name in enumerate(survey.first.dataset.names)
    ]
    title = _("How often each feature was picked")
    return card(
        title, grid(title, [_("Feature"), *map(method_label, survey.records)], rows, "bars")
    )


def _share(survey: Survey, method: str, count: int) -> Node:
    return bar(count / survey.samples, method, percent(count / survey.samples))


def _endings(scene: Scene, survey: Survey) -> Node:
    def opening(seed: int, steps: int) -> str:
        state = scene.state._replace(tab="race", seed=seed, step=steps, predict=False, chip=None)
        return "#" + link.write(state)

    items = [
        h.li[
            h.b[percent(len(samples) / survey.samples)],
            h.span[_describe(ending)],
            h.a(href=opening(*samples[0]))[_("Open sample {seed}", seed=samples[0][0])],
        ]
        for ending, samples in survey.endings[:ENDINGS_SHOWN]
    ]
    if len(survey.endings) > 1:
        unusual = opening(*survey.endings[1][1][0])
        offer = row(h.a(".button.primary", href=unusual)[_("Open an unusual sample")])
    else:
        offer = hint(_("Every sample ended the same way."))
    return card(_("How the races ended"), h.ol(".endings")[items], offer)


def _describe(ending: Ending) -> str:
    parts = [
        _(sentence, methods=listed(methods))
        for fit, sentence in _FITS.items()
        if (methods := [method_name(name) for name, its in ending.fits if its == fit])
    ]
    return _("{method} wins.", method=method_name(ending.winner)) + " " + ". ".join(parts) + "."
