"""Sentences about one look: why a method moves as it does, or why it stops."""

from featrace.analysis.named_race import NamedRace
from featrace.engine.rules import EQUAL
from featrace.engine.search import METHODS, Look
from featrace.messages import _, ngettext
from featrace.view.text import numbers
from featrace.view.text.names import labels, listed, method_name, move_name, quoted
from featrace.view.text.numbers import chip_numbers, plain
from featrace.view.text.rules import say, wording


def path(race: NamedRace, method: str, step: int) -> list[tuple[str, str]]:
    """The start and the moves made so far, each with the figure that it reached."""
    looks, rule = race.tracks[method][: step + 1], race.rule
    start = "" if not rule.ranks_models else numbers.value(rule, looks[0].judgement.values[-1])
    stages = [(_("start"), start)]
    for look in looks[:-1]:
        assert look.move is not None
        sign = "−" if look.move in look.features else "+"
        if not rule.ranks_models:
            figure = numbers.chip_number(rule, look.judgement.numbers[look.move])[0]
        else:
            figure = numbers.value(rule, look.judgement.values[look.move])
        stages.append((sign + labels(race)[look.move], figure))
    return stages


def just_made(race: NamedRace, step: int) -> list[str]:
    """The moves of one step, in words. Methods that made the same one share a sentence."""
    made: dict[tuple[int, bool, str], list[str]] = {}
    for method, looks in race.tracks.items():
        if step < len(looks) and (move := (look := looks[step - 1]).move) is not None:
            number = numbers.chip_number(race.rule, look.judgement.numbers[move])[0]
            made.setdefault((move, move in look.features, number), []).append(method_name(method))
    sentences = []
    for (feature, removed, number), methods in made.items():
        fields = {"methods": listed(methods), "name": quoted(labels(race)[feature]), "x": number}
        sentences.append(
            ngettext(
                "{methods} drops {name} ({x}).",
                "{methods} drop {name} ({x}).",
                len(methods),
                **fields,
            )
            if removed
            else ngettext(
                "{methods} takes {name} ({x}).",
                "{methods} take {name} ({x}).",
                len(methods),
                **fields,
            )
        )
    return sentences


def stop_reason(race: NamedRace, method: str, look: Look) -> tuple[str, str]:
    """Why a method has stopped: in full, and for a narrow screen."""
    if look.stop == "rule":
        forms = [say(form, race.judge) for form in wording(race.rule).stops[method]]
        return forms[0], forms[-1]
    none_left = _("nothing left to add") if METHODS[method].may_add else _("nothing left to remove")
    reason = {
        "size": _("it has the size that was asked for"),
        "repeat": _("it would only go back to a model it has held"),
        "rows": _("too few rows to add more"),
    }.get(look.stop or "", none_left)
    return reason, reason


def passed_over(race: NamedRace, method: str, look: Look) -> str:
    """Why the move is not the best-looking number on the track, if it is not."""
    move, judgement = look.move, look.judgement
    if move is None:
        return ""
    names = [quoted(name) for name in labels(race)]
    widest = max(look.legal, key=lambda feature: judgement.margins[feature])
    if judgement.margins[widest] > judgement.margins[move] + EQUAL:
        if race.rule.removes_first and move in look.features and widest not in look.features:
            return _("{method} removes first, whenever it can.", method=method_name(method))
        return _(
            "{method} passes over {name}, which leads back to a model that it has held.",
            method=method_name(method),
            name=names[widest],
        )
    largest = max(look.legal, key=lambda feature: judgement.numbers[feature])
    if (
        not race.rule.charges_for_a_place
        or judgement.numbers[largest] <= judgement.numbers[move] + EQUAL
    ):
        return ""
    shown = chip_numbers(race.judge, look)
    return _(
        "{method} passes over its largest number, because the wider margin wins: "
        "removing {removed} has {wide}, adding {added} only {narrow}.",
        method=method_name(method),
        removed=names[move],
        wide=_margin(race, shown[move], "+"),
        added=names[largest],
        narrow=_margin(race, shown[largest], "−"),
    )


def _margin(race: NamedRace, shown: str, sign: str) -> str:
    """The sum that gives a margin, done on the number as it is shown."""
    threshold = race.judge.threshold
    margin = float(shown.replace("−", "-")) + (threshold if sign == "+" else -threshold)
    digits = max(len(text.partition(".")[2]) for text in (shown, plain(threshold)))
    return f"{shown} {sign} {plain(threshold)} = {numbers.fixed(margin, digits)}"


def why(race: NamedRace, method: str, look: Look) -> str:
    """The move or the stop, from the numbers on the track."""
    shown, who = chip_numbers(race.judge, look), method_name(method)
    if look.move is None:
        reason = _(
            "{method} stops: {reason}.", method=who, reason=stop_reason(race, method, look)[0]
        )
        if not look.legal:
            return reason
        closest = max(look.legal, key=lambda feature: look.judgement.margins[feature])
        name = quoted(labels(race)[closest])
        return reason + " " + _("The closest is {name}, at {x}.", name=name, x=shown[closest])
    if look.forced:
        move = move_name(race, look.features, look.move)
        return _("{method} will {move}, only to reach the size.", method=who, move=move)
    if surprise := passed_over(race, method, look):
        return surprise
    removing = look.move in look.features
    words, name = wording(race.rule), quoted(labels(race)[look.move])
    sentence = words.removes if removing else words.adds
    return say(sentence, race.judge, method=who, name=name, x=shown[look.move])


def why_not(race: NamedRace, method: str, look: Look, answer: int) -> str:
    """What is wrong with flipping another chip than the method does."""
    name = quoted(labels(race)[answer])
    if answer not in look.legal:
        return _("{method} may not flip {name}.", method=method_name(method), name=name)
    shown = chip_numbers(race.judge, look)[answer]
    if look.judgement.passes[answer]:
        return _("At {x}, {name} could move, but there is a better move.", name=name, x=shown)
    if answer in look.features:
        return _("At {x}, {name} is worth keeping.", name=name, x=shown)
    return _("At {x}, {name} is not worth adding.", name=name, x=shown)
