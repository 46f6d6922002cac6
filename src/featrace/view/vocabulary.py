"""One word for one thing: the names of methods and rules, and what each asks of a move."""

from collections.abc import Iterable, Sequence

from featrace.engine.rules import Rule
from featrace.lab.contest import Contest
from featrace.words import N_, _

_METHODS = {"forward": N_("Forward"), "backward": N_("Backward"), "stepwise": N_("Stepwise")}
_HOW = {
    "forward": N_("Starts empty, and adds the best feature each move."),
    "backward": N_("Starts full, and removes the weakest feature each move."),
    "stepwise": N_("Starts empty; each move may add or remove a feature."),
}
_RULES = {
    "cv": N_("CV R²"),
    "aic": N_("AIC"),
    "bic": N_("BIC"),
    "cp": N_("Mallows' Cp"),
    "adjr2": N_("adjusted R²"),
    "p": N_("p-values"),
}


def method_name(method: str) -> str:
    return _(_METHODS[method])


def how_it_works(method: str) -> str:
    return _(_HOW[method])


def rule_name(rule: Rule) -> str:
    return _(_RULES[rule.name])


def listed(words: Sequence[str], most: int = 4) -> str:
    """Words joined as in a sentence. A long list ends in a count."""
    if len(words) > most:
        return _("{some} and {n} more", some=", ".join(words[: most - 1]), n=len(words) - most + 1)
    if len(words) < 2:
        return "".join(words)
    return _("{some} and {last}", some=", ".join(words[:-1]), last=words[-1])


def quoted(name: str) -> str:
    return _("“{name}”", name=name)


def feature_list(contest: Contest, features: Iterable[int]) -> str:
    """A model's features, for a table's cell."""
    return ", ".join(contest.named(features)) or "–"


def move_name(contest: Contest, features: frozenset[int], move: int | None) -> str:
    if move is None:
        return _("it stops")
    name = contest.dataset.names[move]
    return _("remove {name}", name=name) if move in features else _("add {name}", name=name)


def missing_sizes(largest: int, features: int) -> str:
    """Why best subset stops short of the model with every feature, if it does."""
    if largest == features:
        return ""
    return _("The largest models are missing: they have more columns than the rows can determine.")


def p_value_warning() -> str:
    return _("After selection, p-values are too small: the search chose them for being small.")


def optimism_meaning() -> str:
    return _(
        "Optimism is CV R² minus R² on new rows. With many rows and few features it is near zero, "
        "and may fall under it: by luck, and because each fold is fitted to fewer rows."
    )
