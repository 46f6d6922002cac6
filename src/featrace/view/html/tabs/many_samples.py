"""Many samples: what the methods do when the race is run again and again."""

import htpy as h
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.analysis.stability import USUAL_RESAMPLES, Survey
from featrace.lab import link
from featrace.lab.many_samples import ManySamples
from featrace.lab.scene import Scene
from featrace.lab.state import State
from featrace.messages import _, ngettext
from featrace.view.html.results import samples, stability
from featrace.view.html.slots import Slot, Slots, flag, html
from featrace.view.html.waiting import if_slow, in_place_of, survey_status
from featrace.view.html.widgets import button, card, disclosure, hint, holder, row, side_by_side
from featrace.view.text.names import feature_list, method_name
from featrace.view.text.numbers import count, percent
from featrace.view.text.stability import resampling_explanation

LISTED = 5  # endings, or winning models
FINISH = 999  # a step past the last opens at the finish
UNUSUAL = 0.1  # the largest share of the samples that an unusual ending may have


def slots(scene: Scene) -> Slots:
    results: ManySamples = scene.results
    survey = results.samples.survey
    if scene.state.simulated:
        offer = _offer_samples(results)
        found = _samples(scene.state, survey) if survey else None
    elif scene.race:
        offer = _offer_resamples(scene.race, results)
        found = _resamples(scene, scene.race, survey, results) if survey else None
    else:
        waiting = in_place_of(scene.failure, _("Racing"), "survey")
        offer, found = card(_("One race can be luck"), waiting), None
    return {"many": Slot(html(offer, holder("survey"))), "survey": Slot(html(found))}


def _offer_samples(results: ManySamples) -> Node:
    wanted = results.samples.wanted
    offers = {n: _("Race {n} samples", n=count(n)) for n in (100, 1000)}
    status = survey_status(results.samples, _("Racing {n} samples", n=count(wanted)), "survey")
    return card(
        _("One race can be luck"),
        h.p[_("Race many samples of this data set, to see how each method usually behaves.")],
        row(_buttons(offers, wanted), status),
    )


def _offer_resamples(race: NamedRace, results: ManySamples) -> Node:
    wanted = results.samples.wanted
    done = results.samples.done == wanted > 0
    offers = {n: _("Race {n} resamples", n=count(n)) for n in (USUAL_RESAMPLES, 1000)}
    status = survey_status(results.samples, _("Racing {n} resamples", n=count(wanted)), "survey")
    shuffling = survey_status(results.shuffles, _("Shuffling the folds"), "survey")
    return card(
        _("Would other rows pick the same features?"),
        h.p[resampling_explanation(race)],
        row(_buttons(offers, wanted), status or shuffling),
        None if done else if_slow(race, "race", wanted or USUAL_RESAMPLES),
    )


def _buttons(offers: dict[int, str], wanted: int) -> Node:
    """Until one has been pressed, the smaller stands out."""
    main = None if wanted else min(offers)
    return [
        button(text, "survey", str(n), "primary" * (n == main), aria_pressed=flag(n == wanted))
        for n, text in offers.items()
    ]


def _samples(state: State, survey: Survey) -> Node:
    title = _("Over samples 1 to {n}", n=count(survey.done))
    return [
        side_by_side(
            card(title, samples.outcomes(survey, title)),
            card(_("How often each feature was picked"), stability.inclusion(survey, ranked=False)),
        ),
        card(_("How the races ended"), _endings(state, survey)),
    ]


def _endings(state: State, survey: Survey) -> Node:
    endings = survey.endings
    items = [
        _case(
            one.share,
            samples.describe_ending(one.ending),
            _opening(state, one.seed, one.steps)[_("Open sample {seed}", seed=one.seed)],
        )
        for one in endings[:LISTED]
    ]
    rarest = endings[-1]
    if rarest.share <= UNUSUAL:
        rarity = _("Only {share} of the samples end as it does.", share=percent(rarest.share))
        there = _opening(state, rarest.seed, rarest.steps, "unusual")
        offer = row(there[_("Open an unusual sample")], hint(rarity))
    elif len(endings) == 1:
        offer = hint(_("Every sample ended the same way."))
    else:
        offer = hint(_("None of these endings is rare."))
    return [h.ol(".cases")[items], offer]


def _resamples(scene: Scene, race: NamedRace, survey: Survey, results: ManySamples) -> Node:
    winner, shuffles = race.verdict.winner, results.shuffles.survey
    others = (
        disclosure(
            f"models-of-{method}",
            _("{method}'s models", method=method_name(method)),
            stability.models_chosen(survey, method),
        )
        for method in race.finals
        if method != winner
    )
    picks = stability.inclusion(survey, ranked=not results.samples.running)
    return side_by_side(
        card(_("How often each feature was picked"), picks),
        h.div(".card-column")[
            card(
                _("Did the same model come back?"), stability.models_chosen(survey, winner), others
            ),
            _winners(scene.state, shuffles) if shuffles else None,
        ],
    )


def _winners(state: State, survey: Survey) -> Node:
    summary = ngettext(
        "On the same rows, {shuffles} shuffles of the folds all gave the same winning model.",
        "On the same rows, {shuffles} shuffles of the folds gave {n} different winning models.",
        survey.winners.distinct,
        shuffles=survey.done,
    )
    items = [
        _case(
            share,
            feature_list(survey.race, features),
            _opening(state, seed, FINISH)[_("Open shuffle {seed}", seed=seed)],
        )
        for features, share, seed in survey.winners.commonest(LISTED)
    ]
    return card(_("Do the folds matter?"), h.p[summary], h.ol(".cases")[items])


def _case(share: float, text: str, example: Node) -> Node:
    return h.li[h.b[percent(share)], " ", h.span[text], " ", example]


def _opening(state: State, seed: int, step: int, button_id: str = "") -> h.Element:
    """A link to the finish of one race."""
    there = state._replace(tab="race", seed=seed, step=step, predict=False, chip=None, lesson=None)
    classes = "button primary" if button_id else False
    return h.a(id=button_id or f"open-{seed}", class_=classes, href="#" + link.write(there))
