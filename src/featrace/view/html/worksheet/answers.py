"""The answers to a worksheet, as text. All that is said of a race is worked out from that race."""

from itertools import pairwise
from typing import NamedTuple

from featrace.analysis.honest import Honest
from featrace.analysis.named_race import NamedRace
from featrace.engine.race import TIE_BAND
from featrace.engine.rules import EQUAL
from featrace.lab.worksheet import Sheet
from featrace.messages import _, ngettext
from featrace.view.text import moves, verdict
from featrace.view.text.names import method_name, move_name, rule_name
from featrace.view.text.numbers import MOST_DIGITS, chip_numbers, fixed


class Call(NamedTuple):
    """What one method does next."""

    move: str
    number: str  # on the chip that moves or, at a stop, on the one that comes closest
    why: str


def calls(sheet: Sheet) -> dict[str, Call]:
    race, found = sheet.race, {}
    for method in race.tracks:
        if look := race.look(method, sheet.step):
            closest = max(look.legal, key=look.judgement.margins.__getitem__, default=None)
            deciding = closest if look.move is None else look.move
            found[method] = Call(
                move_name(race, look.features, look.move),
                "" if deciding is None else chip_numbers(race.judge, look)[deciding],
                moves.why(race, method, look),
            )
    return found


def work_sum(race: NamedRace, method: str) -> str:
    """The sum that gives a method's count of models."""
    counts = [str(len(look.legal)) for look in race.tracks[method]]
    if len(counts) > 3 and len(set(counts)) == 1:
        counts = [f"{len(counts)} × {counts[0]}"]
    elif len(counts) > 7 and all(int(a) - int(b) == 1 for a, b in pairwise(counts)):
        counts = [*counts[:2], "…", counts[-1]]
    return f"1 + {' + '.join(counts)} = {race.finals[method].models_scored}"


def score_name(race: NamedRace) -> str:
    return rule_name(race.rule) if race.rule.names_winner else _("CV R²")


def final_scores(race: NamedRace) -> dict[str, str]:
    """The figures that name the winner, with digits enough to tell which of them tie."""
    scores = {method: race.deciding_score(method) for method in race.finals}
    band = 0 if race.rule.names_winner else TIE_BAND
    best = max(scores[method] for method in race.verdict.tied)
    for digits in range(4 if race.rule.higher_is_better else 2, MOST_DIGITS):
        gaps = {name: abs(round(best, digits) - round(x, digits)) for name, x in scores.items()}
        if tuple(name for name in gaps if gaps[name] <= band + EQUAL / 10) == race.verdict.tied:
            break
    return {method: fixed(score, digits) for method, score in scores.items()}


def winner(race: NamedRace) -> str:
    won = _(
        "{method} wins, {reason}.", method=method_name(race.verdict.winner), reason=decider(race)
    )
    return f"{won} {verdict.decision(race)}"


def same_features(race: NamedRace) -> str:
    finals = [look.features for look in race.finals.values()]
    if len(set(finals)) > 1:
        return _("No. {reason}", reason=verdict.disagreement(race))
    return ngettext(
        "Yes, on the same {n} feature.", "Yes, on the same {n} features.", len(finals[0])
    )


def decider(race: NamedRace) -> str:
    return {
        "score": _("by its score"),
        "features": _("by fewest features"),
        "work": _("by fewest models"),
        "order": _("by coming first"),
    }[race.verdict.decided_by]


def fooling_forward() -> str:
    """The data sets `stand-in` and `pair` are these two, and tests race many samples of each."""
    return _(
        "Too much: a rough total of two true features usually looks best on its own, so Forward "
        "takes it first and can never drop it. Too little: two features move together, and only "
        "their difference matters, so usually neither helps alone."
    )


def on_new_rows(race: NamedRace | None = None, honest: Honest | None = None) -> str:
    reason = _(
        "Not exactly. The search kept what scored well on these rows, and any score depends on "
        "which rows were drawn, so it may come out lower or higher."
    )
    if race is None or honest is None or race.verdict.winner not in honest.scores:
        return reason
    method = race.verdict.winner
    figures = _(
        "Here {method} reports a CV R² of {reported}, and scores {honest} on rows that it never "
        "saw.",
        method=method_name(method),
        reported=fixed(race.finals[method].cv_r2),
        honest=fixed(honest.scores[method]),
    )
    return f"{reason} {figures}"
