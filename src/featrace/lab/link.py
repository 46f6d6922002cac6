"""A state as the fragment of a link. One table drives reading, writing and the settings."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote

from featrace.analysis.named_race import check_threshold
from featrace.analysis.simulation import LIMITS
from featrace.data.examples import EXAMPLES
from featrace.data.simulated.recipes import RECIPES
from featrace.data.simulated.samples import MAX_SEED
from featrace.engine.folds import SMALL_FOLD
from featrace.engine.rules import RULES
from featrace.engine.search import METHODS
from featrace.lab.choices import IN_LINKS
from featrace.lab.state import EMBED_DATA, Chip, LessonPlace, State
from featrace.lab.tabs import TABS
from featrace.lessons import LESSON_IDS, lesson_named
from featrace.messages import LANGUAGES, InputError, Message, _


class Option(NamedTuple):
    key: str
    read: Callable[[str], Any]  # raises ValueError
    write: Callable[[Any], str] = str
    in_embed: bool = False


def _one_of(choices: Collection[str]) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(text)
        return text.lower()

    return read


def _between(low: int, high: int, kind: Callable[[str], float] = int) -> Callable[[str], float]:
    def read(text: str) -> float:
        if not low <= (number := kind(text)) <= high:
            raise ValueError(text)
        return number

    return read


def _switch(key: str, *, in_embed: bool = False) -> Option:
    return Option(key, lambda text: _one_of(("0", "1"))(text) == "1", "{:d}".format, in_embed)


def _decimal(number: float) -> str:
    return repr(abs(float(number))).removesuffix(".0")


def _quoted(text: str) -> str:
    return quote(text, safe="")


def _position(text: str) -> int:
    """A link counts features from 1. Whether the race has that many is checked later."""
    return int(_between(1, 1000)(text)) - 1


def _chip(text: str) -> Chip:
    method, position = text.split(".")
    return Chip(_one_of(METHODS)(method), _position(position))


def _lesson_place(text: str) -> LessonPlace:
    name, step = text.split(".")
    name = _one_of(LESSON_IDS)(name)
    return LessonPlace(name, int(_between(1, len(lesson_named(name).steps))(step)) - 1)


OPTIONS = {
    option.key: option
    for option in (
        Option("data", str, _quoted, in_embed=True),
        Option("seed", _between(0, MAX_SEED), in_embed=True),
        Option("step", _between(0, 100_000), in_embed=True),
        Option("tab", _one_of(TABS)),
        _switch("predict", in_embed=True),
        Option("lang", _one_of(LANGUAGES), in_embed=True),
        Option("rows", _between(*LIMITS["rows"])),
        Option("features", _between(*LIMITS["features"])),
        Option("noise", _between(*LIMITS["noise"], float), _decimal),
        Option("folds", _between(*LIMITS["folds"])),
        Option("rule", _one_of(RULES)),
        Option("threshold", _between(*LIMITS["threshold"], float), _decimal),
        Option("chip", _chip, lambda chip: f"{chip.method}.{chip.feature + 1}"),
        _switch("chart"),
        Option("samples", _between(0, 1000)),
        Option(
            "mine",
            lambda text: frozenset(map(_position, text.split("."))),
            lambda mine: ".".join(str(feature + 1) for feature in sorted(mine)),
        ),
        Option("tried", _between(1, 1_000_000)),
        _switch("zoom"),
        Option("sheet", _one_of(("worksheet", "key"))),
        _switch("sizes"),
        _switch("you"),
        Option("lesson", _lesson_place, lambda place: f"{place.lesson}.{place.step + 1}"),
        Option("copies", _between(*LIMITS["copies"])),
    )
}


def write(state: State) -> str:
    """The fragment, without the keys that have their default."""
    pairs = [f"{key}={OPTIONS[key].write(getattr(state, key))}" for key in changed(state)]
    return "&".join([*pairs, *(f"{option}={_quoted(value)}" for option, value in state.chosen)])


def changed(state: State) -> list[str]:
    return [key for key in OPTIONS if getattr(state, key) != State._field_defaults[key]]


def fits_embed(state: State) -> bool:
    return state.data in EMBED_DATA and all(OPTIONS[key].in_embed for key in changed(state))


def read(
    fragment: str, *, embed: bool = False, tables: Collection[str] = EXAMPLES
) -> tuple[State, list[str]]:
    """The state that a fragment names, and the keys whose values had to be left at the default.

    `tables` has the ids that `data` may take beside the simulated data sets'.
    """
    pairs = parse_qsl(fragment.removeprefix("#"), keep_blank_values=True)
    given = dict(pairs)
    state, refused = State(), []
    if "data" in given:
        ids = {key.lower(): key for key in (*RECIPES, *tables)}
        given["data"] = ids.get(given["data"].strip().lower(), "")
        if not given["data"]:
            refused.append("data")
            del given["data"]
    for key in OPTIONS:  # in the table's order: a later key may depend on an earlier one
        if key not in given:
            continue
        try:
            wanted = change(state, key, given[key].strip())
        except InputError:
            refused.append(key)
            continue
        if embed and not fits_embed(wanted):
            refused.append(key)
        else:
            state = wanted
    if not state.simulated:  # whether the table has such columns is checked once it is read
        state = state._replace(chosen=tuple(pair for pair in pairs if pair[0] in IN_LINKS))
    return state, refused


def change(state: State, key: str, text: str) -> State:
    """The state with one option set from text, or an InputError that states the limit."""
    try:
        value = OPTIONS[key].read(text)
    except ValueError:
        raise InputError(_limit_of(key)) from None
    usual = RULES[state.rule].threshold
    own: dict[str, object] = {"threshold": usual and usual.default}
    if recipe := RECIPES.get(state.data):
        own |= {"rows": recipe.rows, "features": recipe.width}
    elif key in ("rows", "features", "noise"):
        raise InputError(Message("Only simulated data have that setting."))
    fields: dict[str, Any] = {key: None if key in own and value == own[key] else value}
    state = state._replace(**fields)
    check_threshold(state.rule, state.threshold)
    if not folds_fit(state):
        rows = state.setup.rows
        raise InputError(
            Message(
                "A fold needs {least} rows, so {rows} rows allow at most {most} folds.",
                least=SMALL_FOLD,
                rows=rows,
                most=rows // SMALL_FOLD,
            )
        )
    return state


def _limit_of(key: str) -> str:
    if key not in LIMITS:
        return _("That is not one of the choices.")
    low, high = LIMITS[key]
    kind = _("a number") if key in ("noise", "threshold") else _("a whole number")
    return _("That must be {kind} from {low} to {high}.", kind=kind, low=low, high=high)


def folds_fit(state: State) -> bool:
    """A table's rows are not known here, so its race does the checking."""
    return not state.simulated or state.setup.rows >= SMALL_FOLD * state.folds
