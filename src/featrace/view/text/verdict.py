"""Sentences about the finish: who won, what decided it, and why the methods disagree."""

from featrace.analysis.honest import Honest
from featrace.analysis.named_race import NamedRace
from featrace.engine.race import TIE_BAND, Race
from featrace.engine.rules import CV, EQUAL
from featrace.engine.search import Look
from featrace.messages import _, ngettext
from featrace.view.text.names import label, labels, listed, method_name, quoted, rule_name
from featrace.view.text.numbers import chip_number, fixed


def headline(race: NamedRace) -> str:
    if len(race.finals) == 3 and _agree(race):
        return _("All three agree.")
    return _("{method} wins.", method=method_name(race.verdict.winner))


def decision(race: NamedRace) -> str:
    """Which of score, size, work and order decided."""
    verdict, finals = race.verdict, race.finals
    if len(finals) == 1:
        return ""
    if _agree(race):
        return _agreement(race)
    if verdict.decided_by == "score":
        return _better_score(race)
    tied = _("All three") if len(verdict.tied) == 3 else _methods(verdict.tied)
    if race.rule.names_winner:
        tie = _("{methods} tie on {rule}.", methods=tied, rule=rule_name(race.rule))
    elif race.rule.held_out:
        tie = _("{methods} tie within {band}.", methods=tied, band=TIE_BAND)
    else:
        tie = _("{methods} tie within {band} of CV R².", methods=tied, band=TIE_BAND)
    return f"{tie} {_tie_break(race)}"


def against_the_methods(race: Race, student: str) -> list[str]:
    """Whether the student's model wins, in a race that has it as a fourth track."""
    verdict, finals = race.verdict, race.finals
    methods = {name: looks for name, looks in race.tracks.items() if name != student}
    rival = Race(race.judge, race.keep, methods).verdict.winner
    own, theirs = finals[student], finals[rival]
    scores = _figures(race, student, rival)
    fields = {
        "method": method_name(rival),
        "rule": scores[0],
        "own": scores[1],
        "theirs": scores[2],
    }
    if not {student, rival} <= set(verdict.tied):
        reason = _("Your {rule} is {own}, and {method}'s is {theirs}.", **fields)
    elif len(own.features) != len(theirs.features):
        reason = _(
            "Your score ties with {method}'s, so the smaller model wins: "
            "you keep {n}, and {method} keeps {other}.",
            method=fields["method"],
            n=len(own.features),
            other=len(theirs.features),
        )
    else:
        reason = _(
            "Score and size tie with {method}'s, so less work wins: "
            "you scored {n} models, and {method} scored {other}.",
            method=fields["method"],
            n=own.models_scored,
            other=theirs.models_scored,
        )
    if verdict.winner == student:
        return [_("You beat the methods!"), reason]
    return [_("{method} beats you.", method=method_name(verdict.winner)), reason]


def _agree(race: Race) -> bool:
    return len({look.features for look in race.finals.values()}) == 1


def _agreement(race: NamedRace) -> str:
    verdict, won = race.verdict, race.finals[race.verdict.winner]
    names = [quoted(label(race, name)) for name in race.named(won.features)]
    kept = _("They keep {names}.", names=listed(names, 5)) if names else _("They keep no feature.")
    if verdict.decided_by == "order":
        return f"{kept} {_tie_break(race)}"
    others = [look.models_scored for name, look in race.finals.items() if name != verdict.winner]
    return f"{kept} " + _(
        "{method} wins, as it got there with the least work: {n} models scored, against {next}.",
        method=method_name(verdict.winner),
        n=won.models_scored,
        next=min(others),
    )


def _figures(race: Race, *methods: str) -> list[str]:
    """What decides the race, and each method's figure, with digits enough to show the decision."""
    rule, band = (race.judge.rule, 0.0) if race.judge.rule.names_winner else (CV, TIE_BAND)
    values = [race.deciding_score(method) for method in methods]
    digits = 3 if rule.higher_is_better else 1
    if abs(max(values) - min(values) - band) < 10**-digits:
        digits += 2
    return [rule_name(rule), *(fixed(value, digits) for value in values)]


def _better_score(race: NamedRace) -> str:
    sign = -1 if race.rule.names_winner and not race.rule.higher_is_better else 1
    others = [name for name in race.finals if name != race.verdict.winner]
    second = max(others, key=lambda name: sign * race.deciding_score(name))
    rule, best, beaten = _figures(race, race.verdict.winner, second)
    if race.rule.names_winner:
        return _("Its {rule} of {best} beats {second}.", rule=rule, best=best, second=beaten)
    return _(
        "Its CV R² of {best} beats {second} by more than {band}.",
        best=best,
        second=beaten,
        band=TIE_BAND,
    )


def _tie_break(race: Race) -> str:
    verdict, finals = race.verdict, race.finals
    won, who = finals[verdict.winner], method_name(verdict.winner)
    if verdict.decided_by == "features":
        return _("{method} uses the fewest features, {n}.", method=who, n=len(won.features))
    if verdict.decided_by == "order":
        return _("Size and work tie too, so the first in the table wins: {method}.", method=who)
    others = [finals[name].models_scored for name in verdict.smallest if name != verdict.winner]
    fields = {"method": who, "n": won.models_scored, "next": min(others)}
    if verdict.smallest == verdict.tied:
        return _("At equal size, {method} scored fewer models: {n} to {next}.", **fields)
    return _(
        "{methods} use fewer features, and {method} scored fewer models: {n} to {next}.",
        methods=_methods(verdict.smallest),
        **fields,
    )


def disagreement(race: NamedRace) -> str:
    """The main reason why two methods end on different features, with the numbers that show it."""
    finals = race.finals
    first, *others = finals
    rivals = [name for name in others if finals[name].features != finals[first].features]
    if race.truth == frozenset() and any(look.features for look in finals.values()):
        return _by_chance(race, first, *rivals[:1])
    return _difference(race, first, rivals[0]) if rivals else ""


def _by_chance(race: NamedRace, *methods: str) -> str:
    """Telling one lucky feature from another would make them sound real."""
    if len(methods) == 1:
        return _("But no feature here is real, so every pick is chance.")
    return _(
        "But no feature here is real: chance fooled {method} into keeping {n}, and {rival} "
        "into keeping {other}.",
        method=method_name(methods[0]),
        rival=method_name(methods[1]),
        n=len(race.finals[methods[0]].features),
        other=len(race.finals[methods[1]].features),
    )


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
            name=quoted(labels(race)[feature]),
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
        "names": listed([quoted(label(race, name)) for name in race.named([feature, *partners])]),
        "name": quoted(labels(race)[feature]),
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
    # Beside an honest score, the comparison with other models says this.
    if (honest is None or honest.winner is None) and own <= 0:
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
    names = [label(race, name) for name in race.named(features)]
    return ", ".join(names) if len(names) <= most else listed(names, most)


def _methods(methods: tuple[str, ...]) -> str:
    return listed([method_name(method) for method in methods])


def _shown(race: NamedRace, look: Look, feature: int) -> str:
    return chip_number(race.rule, look.judgement.numbers[feature])[0]
