"""Column names: made unique, and looked up."""

from collections.abc import Iterable, Sequence

from featrace.data.table.cells import shown, tidy
from featrace.messages import InputError, Message

_NAMES_LISTED = 12


def unique_names(titles: Sequence[str]) -> tuple[str, ...]:
    """Name an untitled column by its place, and number repeats as R and pandas do: x, x.1."""
    taken = set(titles)
    names: dict[str, None] = {}
    for place, title in enumerate(titles, 1):
        name = stem = title or f"Column {place}"
        copy = 0
        while name in names or (name != title and name in taken):
            copy += 1
            name = f"{stem}.{copy}"
        names[name] = None
    return tuple(names)


def find_name(name: str, names: Iterable[str]) -> str:
    """The column of that name, or an error with the nearest names."""
    names = tuple(names)
    for spelling in (name, tidy(name)):
        if spelling in names:
            return spelling
    alike = [other for other in names if other.casefold() == tidy(name).casefold()]
    if len(alike) == 1:  # it differs only in letter case
        return alike[0]
    if near := _nearest(name, names):
        raise InputError(
            Message(
                'There is no column "{name}". The nearest names are: {names}.',
                name=shown(name),
                names=quoted_list(near),
            )
        )
    raise InputError(
        Message(
            'There is no column "{name}". The columns are: {names}.',
            name=shown(name),
            names=quoted_list(names),
        )
    )


def name_and_value(text: str, names: Iterable[str]) -> tuple[str, str]:
    """Split `COLUMN=VALUE`. Either may hold an equals sign, so the longest known name decides."""
    known = {name.casefold() for name in names}
    signs = [place for place, letter in enumerate(text) if letter == "="]
    fitting = [place for place in signs if tidy(text[:place]).casefold() in known]
    place = max(fitting or signs, default=0)
    return text[:place], text[place + 1 :]


def quoted_list(names: Sequence[str]) -> str:
    quoted = [f'"{shown(name)}"' for name in names[:_NAMES_LISTED]]
    return ", ".join(quoted + ["…"] * (len(names) > _NAMES_LISTED))


def _nearest(name: str, names: Sequence[str]) -> list[str]:
    from difflib import get_close_matches

    wanted = name.casefold()
    folded = {other.casefold(): other for other in names}
    close = get_close_matches(wanted, folded)
    close += [other for other in folded if wanted in other and other not in close]
    return [folded[other] for other in close[:3]]
