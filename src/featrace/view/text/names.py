"""One word for one thing: the names of methods and rules, and what each asks of a move."""

from collections.abc import Iterable, Sequence

from featrace.analysis.named_race import NamedRace
from featrace.data.simulated.samples import Sample
from featrace.engine.rules import Rule
from featrace.messages import N_, _, in_quotes, listing

_METHODS = {
    "forward": N_("Forward"),
    "backward": N_("Backward"),
    "stepwise": N_("Stepwise"),
    "you": N_("You"),
}
_INITIALS = {"forward": N_("F"), "backward": N_("B"), "stepwise": N_("S"), "you": N_("Y")}
_HOW = {
    "forward": N_("Starts empty, and adds features one by one."),
    "backward": N_("Starts full, and removes features one by one."),
    "stepwise": N_("Starts empty, and may add or remove."),
}
_RULES = {
    "cv": N_("CV R²"),
    "aic": N_("AIC"),
    "aicc": N_("AICc"),
    "bic": N_("BIC"),
    "cp": N_("Mallows' Cp"),
    "adjr2": N_("adjusted R²"),
    "p": N_("p-values"),
}


def method_name(method: str) -> str:
    return _(_METHODS[method])


def initial(method: str) -> str:
    """The mark on its runner."""
    return _(_INITIALS[method])


def how_it_works(method: str) -> str:
    return _(_HOW[method])


def rule_name(rule: Rule) -> str:
    return _(_RULES[rule.name])


def listed(words: Sequence[str], most: int = 4) -> str:
    """Words joined as in a sentence. A long list ends in a count."""
    return str(listing(words, most))


def as_sentence(phrase: str) -> str:
    return f"{phrase[:1].upper()}{phrase[1:]}."


def quoted(name: str) -> str:
    return str(in_quotes(name))


def label(race: NamedRace, name: str) -> str:
    """A simulated feature or target has a name in each language. A table's is never translated."""
    return _(name) if isinstance(race.dataset, Sample) else name


def labels(race: NamedRace) -> list[str]:
    return [label(race, name) for name in race.dataset.names]


def feature_list(race: NamedRace, features: Iterable[int]) -> str:
    """A model's features, for a table's cell."""
    return ", ".join(label(race, name) for name in race.named(features)) or "–"


def move_name(race: NamedRace, features: frozenset[int], move: int | None) -> str:
    if move is None:
        return _("it stops")
    name = label(race, race.dataset.names[move])
    return _("remove {name}", name=name) if move in features else _("add {name}", name=name)


def optimism_meaning() -> str:
    return _(
        "Optimism is CV R² minus R² on new rows. With many rows and few features it is near zero, "
        "and may fall under it: by luck, and because each fold is fitted to fewer rows."
    )
