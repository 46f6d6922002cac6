"""Sentences about one look: why a method moves as it does, or why it stops."""

from featrace.engine.rules import CV, EQUAL, P_VALUE
from featrace.engine.search import METHODS, STEPWISE, Look
from featrace.lab.contest import Contest
from featrace.view import numbers
from featrace.view.numbers import chip_numbers, plain
from featrace.view.vocabulary import method_name, move_name, quoted
from featrace.view.wording import say, wording
from featrace.words import _


def path(contest: Contest, method: str, step: int) -> list[tuple[str, str]]:
    """The start and the moves made so far, each with the figure that it reached."""
    looks, rule = contest.race.tracks[method][: step + 1], contest.rule
    start = "" if rule is P_VALUE else numbers.value(rule, looks[0].judgement.values[-1])
    stages = [(_("start"), start)]
    for look in looks[:-1]:
        assert look.move is not None
        sign = "−" if look.move in look.features else "+"
        if rule is P_VALUE:
            figure = numbers.chip_number(rule, look.judgement.numbers[look.move])[0]
        else:
            figure = numbers.value(rule, look.judgement.values[look.move])
        stages.append((sign + contest.dataset.names[look.move], figure))
    return stages


def cannot_start(contest: Contest) -> str:
    return _(
        "cannot start: {columns} columns are more than the training rows can determine",
        columns=contest.dataset.X.shape[1],
    )


def stop_reason(contest: Contest, method: str, look: Look) -> tuple[str, str]:
    """Why a method has stopped: in full, and for a narrow screen."""
    adds = METHODS[method].may_add
    if look.judgement.passes[look.legal].any():
        reason = _("it would only go back to a model it has held")
    elif adds and look.undetermined and look.features.issuperset(look.legal):
        reason = _("too few rows to add more")
    elif not look.legal:
        reason = _("nothing left to add") if adds else _("nothing left to remove")
    else:
        forms = [say(form, contest.judge) for form in wording(contest.rule).stops[method]]
        return forms[0], forms[-1]
    return reason, reason


def passed_over(contest: Contest, method: str, look: Look) -> str:
    """Why the move is not the best-looking number on the track, if it is not."""
    move, judgement = look.move, look.judgement
    if move is None:
        return ""
    names = [quoted(name) for name in contest.dataset.names]
    widest = max(look.legal, key=lambda feature: judgement.margins[feature])
    if judgement.margins[widest] > judgement.margins[move] + EQUAL:
        if contest.rule.removes_first and move in look.features and widest not in look.features:
            return _("{method} removes first, whenever it can.", method=method_name(method))
        return _(
            "{method} passes over {name}, which leads back to a model that it has held.",
            method=method_name(method),
            name=names[widest],
        )
    largest = max(look.legal, key=lambda feature: judgement.numbers[feature])
    if contest.rule is not CV or judgement.numbers[largest] <= judgement.numbers[move] + EQUAL:
        return ""
    shown = chip_numbers(contest.judge, look)
    return _(
        "{method} passes over its largest number, because the wider margin wins: "
        "removing {removed} has {wide}, adding {added} only {narrow}.",
        method=method_name(method),
        removed=names[move],
        wide=_margin(contest, shown[move], "+"),
        added=names[largest],
        narrow=_margin(contest, shown[largest], "−"),
    )


def _margin(contest: Contest, shown: str, sign: str) -> str:
    """The sum that gives a margin, done on the number as it is shown."""
    threshold = contest.judge.threshold
    margin = float(shown.replace("−", "-")) + (threshold if sign == "+" else -threshold)
    digits = max(len(text.partition(".")[2]) for text in (shown, plain(threshold)))
    return f"{shown} {sign} {plain(threshold)} = {numbers.fixed(margin, digits)}"


def why(contest: Contest, method: str, look: Look) -> str:
    """The move or the stop, from the numbers on the track."""
    shown, who = chip_numbers(contest.judge, look), method_name(method)
    if look.move is None:
        reason = _(
            "{method} stops: {reason}.", method=who, reason=stop_reason(contest, method, look)[0]
        )
        if not look.legal:
            return reason
        closest = max(look.legal, key=lambda feature: look.judgement.margins[feature])
        name = quoted(contest.dataset.names[closest])
        return reason + " " + _("The closest is {name}, at {x}.", name=name, x=shown[closest])
    if surprise := passed_over(contest, method, look):
        return surprise
    removing = look.move in look.features
    if contest.rule is CV and method == STEPWISE.name:
        return _(
            "{method} will {move}, which has the widest margin: {margin}.",
            method=who,
            move=move_name(contest, look.features, look.move),
            margin=_margin(contest, shown[look.move], "+" if removing else "−"),
        )
    words, name = wording(contest.rule), quoted(contest.dataset.names[look.move])
    sentence = words.removes if removing else words.adds
    return say(sentence, contest.judge, method=who, name=name, x=shown[look.move])


def why_not(contest: Contest, method: str, look: Look, answer: int) -> str:
    """What is wrong with flipping another chip than the method does."""
    name = quoted(contest.dataset.names[answer])
    if answer not in look.legal:
        return _("{method} may not flip {name}.", method=method_name(method), name=name)
    shown = chip_numbers(contest.judge, look)[answer]
    if not look.judgement.passes[answer]:
        return _("At {x}, {name} does not pass the rule.", name=name, x=shown)
    return _("At {x}, {name} passes the rule, but is not the best move.", name=name, x=shown)
