"""What a user has chosen about a table, as pairs of an option and a value.

The options are named as on the command line, and one that takes several values is repeated. In
this form a link, a built site and a saved file can all hold them.
"""

from collections.abc import Iterable

Chosen = tuple[tuple[str, str], ...]

# These say how a file is read. They belong to the file, so a link does not hold them.
READING = ("sheet", "decimal", "encoding", "hidden-rows")
ONE_COLUMN = ("target", "group", "time")
MANY_COLUMNS = ("exclude", "include", "keep", "category", "as-is")
IN_LINKS = (
    *ONE_COLUMN,
    *MANY_COLUMNS,
    "na",
    "missing",
    "family",
    "shuffle",
    "no-shuffle",
    "exclude-row",
)


def values(chosen: Chosen, option: str) -> list[str]:
    return [value for name, value in chosen if name == option and value]


def last(chosen: Chosen, option: str) -> str | None:
    return next(reversed(values(chosen, option)), None)


def replaced(chosen: Chosen, option: str, new: Iterable[str] = ()) -> Chosen:
    """With these values in place of the option's own."""
    others = (pair for pair in chosen if pair[0] != option)
    return (*others, *((option, value) for value in new if value))


def switched(chosen: Chosen, option: str, value: str, *, on: bool) -> Chosen:
    others = tuple(pair for pair in chosen if pair != (option, value))
    return (*others, (option, value)) if on else others


def laid_over(usual: Chosen, changes: Chosen) -> Chosen:
    """The usual choices, but for the options that `changes` names. An empty value clears one."""
    changed = {option for option, _value in changes}
    kept = (pair for pair in usual if pair[0] not in changed)
    return (*kept, *(pair for pair in changes if pair[1]))


def changes_from(usual: Chosen, chosen: Chosen) -> Chosen:
    """The least that must be laid over the usual choices to give these."""
    return tuple(
        (option, value)
        for option in IN_LINKS
        if set(values(chosen, option)) != set(values(usual, option))
        for value in values(chosen, option) or [""]
    )
