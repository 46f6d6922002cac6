"""Sentences about the finish: who won, what decided it, and why the methods disagree."""

from featrace.analysis.honest import Honest
from featrace.analysis.named_race import NamedRace
from featrace.engine.race import TIE_BAND
from featrace.engine.rules import EQUAL
from featrace.engine.search import Look
from featrace.messages import _, ngettext
from featrace.view.text.names import listed, method_name, quoted
from featrace.view.text.numbers import chip_number, fixed


def headline(race: NamedRace) -> str:
    return _("{method} wins.", method=method_name(race.verdict.winner))


def decision(race: NamedRace) -> str:
    """Which of score, size, work and order decided."""
    verdict, finals = race.verdict, race.finals
    won, who = finals[verdict.winner], method_name(verdict.winner)
    if len(finals) == 1:
        return ""
    if verdict.decided_by == "score":
        second = max(look.cv_r2 for name, look in finals.items() if name != verdict.winner)
        digits = 3 if won.cv_r2 - second > TIE_BAND + 0.001 else 5
        return _(
            "Its CV R² of {best} beats {second} by more than {band}.",
            best=fixed(won.cv_r2, digits),
            second=fixed(second, digits),
            band=TIE_BAND,
        )
    if len(verdict.tied) == 3:
        tie = _("All three tie within {band}.", band=TIE_BAND)
    else:
        tie = _("{methods} tie within {band}.", methods=_methods(verdict.tied), band=TIE_BAND)
    if verdict.decided_by == "features":
        reason = _("{method} uses the fewest features, {n}.", method=who, n=len(won.features))
    elif verdict.decided_by == "work":
        others = [finals[name].models_scored for name in verdict.smallest if name != verdict.winner]
        fields = {"method": who, "n": won.models_scored, "next": min(others)}
        if verdict.smallest == verdict.tied:
            reason = _("At equal size, {method} scored fewer models: {n} to {next}.", **fields)
        else:
            reason = _(
                "{methods} use fewer features, and {method} scored fewer models: {n} to {next}.",
                methods=_methods(verdict.smallest),
                **fields,
            )
    else:
        reason = _("Size and work tie too, so the first in the table wins.")
    if not race.rule.held_out:
        tie = _("Under any rule, CV R² names the winner.") + " " + tie
    return f"{tie} {reason}"


def disagreement(race: NamedRace) -> str:
    """The main reason why two methods end on different features, with the numbers that show it."""
    finals = race.finals
    first, *others = finals
    rivals = [name for name in others if finals[name].features != finals[first].features]
    if not rivals:
        reason = _("All end on the same features.") if others else ""
    else:
        reason = _difference(race, first, rivals[0])
    if race.truth == frozenset() and any(look.features for look in finals.values()):
        return reason + " " + _("But no feature here is real, so every pick is chance.")
    return reason


def _difference(race: NamedRace, method: str, rival: str) -> str:
    mine, theirs = race.finals[method], race.finals[rival]
    if abs(mine.cv_r2 - theirs.cv_r2) < EQUAL:
        return _(
            "{methods} end on the same fit: the features that differ follow from each other.",
            methods=_methods((method, rival)),
        )
    if regrets := [f for f in mine.features - theirs.features if mine.judgement.passes[f]]:
        feature = max(regrets, key=lambda f: mine.judgement.margins[f])
        return _(
            "{method} took {name} early and cannot give it back, though at {x} the rule would "
            "now remove it.",
            method=method_name(method),
            name=quoted(race.dataset.names[feature]),
            x=_shown(race, mine, feature),
        )
    if theirs.features - mine.features:
        return _left_out(race, method, rival)
    return _left_out(race, rival, method)


def _left_out(race: NamedRace, without: str, holder: str) -> str:
    """The same feature is worth little beside one model, and much within the other."""
    lacking, holding = race.finals[without], race.finals[holder]
    needs = {f: -holding.judgement.margins[f] for f in sorted(holding.features - lacking.features)}
    feature, *rest = sorted(needs, key=needs.__getitem__, reverse=True)
    partners = [f for f in rest[:1] if needs[f] > needs[feature] / 5]  # only one as much needed
    fields = {
        "method": method_name(without),
        "other": method_name(holder),
        "names": listed([quoted(name) for name in race.named([feature, *partners])]),
        "name": quoted(race.dataset.names[feature]),
        "alone": _shown(race, lacking, feature),
        "held": _shown(race, holding, feature),
    }
    if feature in lacking.undetermined:
        return _("{method} has too few rows left to add {name}, which {other} holds.", **fields)
    if without == "backward" and lacking.judgement.passes[feature]:
        return _(
            "{method} dropped {name} and cannot take it back, though at {alone} the rule would "
            "now add it.",
            **fields,
        )
    return ngettext(
        "{method} leaves out {names}, which fails the rule there at {alone}. "
        "Beside {other}'s features, dropping it shows {held}.",
        "{method} leaves out {names}: added alone, {name} fails at {alone}. "
        "{other} has both, and dropping it there shows {held}.",
        1 + len(partners),
        **fields,
    )


def cautions(race: NamedRace, honest: Honest | None) -> list[str]:
    """What to know about a table's scores before relying on them."""
    finals, found = race.finals, []
    scores = honest.scores if honest else {}
    if scores and (unscored := tuple(name for name in finals if name not in scores)):
        reason = _(
            "{methods} has no nested score: within a fold, it has too few rows to start.",
            methods=_methods(unscored),
        )
        found.append(reason)
    own = finals[race.verdict.winner].cv_r2
    if (own if honest is None or honest.winner is None else honest.winner) <= 0:
        found.append(_("On held-out rows, the winner predicts no better than their mean does."))
    return found


def truth_check(race: NamedRace, features: frozenset[int], most: int = 6) -> str:
    """Whether a model is the truth, naming its extra and missed features."""
    truth = race.truth or frozenset()
    parts = []
    if features - truth:
        parts.append(_("extra: {names}", names=_names(race, features - truth, most)))
    if truth - features:
        parts.append(_("missed: {names}", names=_names(race, truth - features, most)))
    return "; ".join(parts) or _("yes")


def _names(race: NamedRace, features: frozenset[int], most: int) -> str:
    names = race.named(features)
    return ", ".join(names) if len(names) <= most else listed(names, most)


def _methods(methods: tuple[str, ...]) -> str:
    return listed([method_name(method) for method in methods])


def _shown(race: NamedRace, look: Look, feature: int) -> str:
    return chip_number(race.rule, look.judgement.numbers[feature])[0]
