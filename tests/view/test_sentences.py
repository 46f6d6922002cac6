import re

import pytest

from featrace.engine.search import METHODS
from featrace.view.text import moves, verdict
from featrace.view.text.numbers import chip_numbers
from tests.races import FOUR, Parsed, markup, opened, sample_race


def number(text):
    return float(text.replace("−", "-").removeprefix("p "))


def test_a_student_can_work_out_every_move_from_the_numbers_shown():
    longer = 0
    for data in FOUR:
        for seed in range(1, 151):
            race = sample_race(data, seed)
            for method, looks in race.tracks.items():
                for look in looks:
                    shown = chip_numbers(race.judge, look)
                    longer += any(len(text) > 7 for text in shown)
                    margins = {
                        f: round(number(shown[f]) + (0.005 if f in look.features else -0.005), 12)
                        for f in range(8)
                        if (
                            METHODS[method].may_remove
                            if f in look.features
                            else METHODS[method].may_add
                        )
                    }
                    widest = max(margins.values(), default=-1)
                    assert widest != 0
                    best = [f for f in margins if margins[f] == widest > 0]
                    assert best == ([] if look.move is None else [look.move])
    assert 0 < longer < 1000  # of some 10,000 looks


@pytest.mark.parametrize("rule", ["aic", "p"])
def test_other_rules_show_the_move_too(rule):
    for seed in range(1, 60):
        race = sample_race("few", seed, rule=rule)
        for look in race.tracks["backward"][:-1]:
            shown = [number(text) for text in chip_numbers(race.judge, look)]
            best = (min if rule == "aic" else max)(shown[f] for f in look.features)
            assert [f for f in look.features if shown[f] == best] == [look.move]


def test_both_margins_are_shown_whenever_stepwise_passes_over_the_largest_number():
    seen = 0
    for seed in range(1, 80):
        race = sample_race("stand-in", seed)
        for step, look in enumerate(race.tracks["stepwise"][:-1]):
            sentence = moves.passed_over(race, "stepwise", look)
            assert bool(sentence) == (look.judgement.numbers.argmax() != look.move)
            if sentence:
                seen += 1
                wide, narrow = map(number, re.findall(r"= (−?0\.\d+)", sentence))
                assert wide > narrow
                assert wide == pytest.approx(look.judgement.margins[look.move], abs=1e-4)
                assert (
                    sentence
                    in Parsed(markup(opened(f"data=stand-in&seed={seed}&step={step}"))).text
                )
    assert seen > 10


def test_the_finish_explains_the_stand_in_with_forwards_own_chip():
    race = sample_race("stand-in")
    chip = chip_numbers(race.judge, race.finals["forward"])[3]
    assert re.search(f"Forward took “rooms”.*{re.escape(chip)}", verdict.disagreement(race))
    assert "34 to 49" in verdict.decision(race)


def test_the_finish_explains_the_pair():
    race = sample_race("pair")
    assert "Forward leaves out “sales” and “costs”" in verdict.disagreement(race)
    assert verdict.truth_check(race, frozenset({0, 3, 5})) == "extra: staff; missed: sales, costs"


def test_methods_are_said_to_agree_only_when_they_do():
    for seed in range(1, 120):
        race = sample_race("noise", seed, features=12)
        agree = len({look.features for look in race.finals.values()}) == 1
        assert (verdict.headline(race) == "All three agree.") == agree
        assert bool(re.search("Forward|Backward|Stepwise", verdict.disagreement(race))) != agree


def test_the_truth_is_hidden_until_the_finish():
    assert "data-true" not in markup(opened("step=4"))
    assert markup(opened("step=5")).count("data-true") == 9


@pytest.mark.parametrize(
    ("rule", "words"),
    [("bic", "no move improves BIC"), ("p", "no addition has p under 0.05"), ("p", "too small")],
)
def test_the_page_speaks_in_the_rules_own_terms(rule, words):
    assert words in Parsed(markup(opened(f"rule={rule}&step=99"))).text


@pytest.mark.parametrize("rule", ["aic", "aicc", "bic", "cp", "adjr2"])
def test_under_a_rule_with_its_own_figure_the_finish_quotes_the_best_one(rule):
    decided = 0
    for seed in range(1, 25):
        race = sample_race("noise", seed, features=14, rule=rule)
        if race.verdict.decided_by == "score":
            best, second = map(number, re.findall(r"−?\d+\.\d+", verdict.decision(race)))
            assert (best > second) if rule == "adjr2" else (best < second)
            decided += 1
        assert "CV R²" not in verdict.decision(race)
    assert decided


def test_the_commentary_names_the_moves_just_made():
    assert moves.just_made(sample_race("few"), 1) == [
        "Forward and Stepwise take “study” (+0.4298).",
        "Backward drops “height” (+0.0045).",
    ]
