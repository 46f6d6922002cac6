"""Sentences in the reader's language: translated at once, or kept as values until shown."""

import gettext
from collections.abc import Iterable
from pathlib import Path

LANGUAGES = {"en": "English", "es": "Español"}
LOCALE = Path(__file__).with_name("locale")
_catalog = gettext.NullTranslations()


def speak(language: str, folder: Path = LOCALE) -> None:
    """Switch every later sentence to a language, whose compiled catalog is in `folder`."""
    global _catalog
    if language == "en":
        _catalog = gettext.NullTranslations()
    else:
        with (folder / f"{language}.mo").open("rb") as compiled:
            _catalog = gettext.GNUTranslations(compiled)


def _(message: str, /, **fields: object) -> str:
    """Translate a sentence and fill in its {fields}."""
    return _catalog.gettext(message).format(**fields)


def ngettext(one: str, many: str, n: int, /, **fields: object) -> str:
    """Translate a sentence that depends on a count, which it may show as {n}."""
    return _catalog.ngettext(one, many, n).format(n=n, **fields)


def N_(message: str) -> str:
    """Mark a sentence in a table for translation; `_` translates it where it is shown."""
    return message


class Message:
    """A sentence as a value, which `str` puts into the language of the moment.

    So a result can outlive a change of language. A field may itself be a message.
    """

    def __init__(self, id: str, /, **fields: object) -> None:
        self.id, self.fields = id, fields

    def __str__(self) -> str:
        return _(self.id, **self.fields)

    def __repr__(self) -> str:
        return repr(str(self))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(self.id)


class Counted(Message):
    """A message that depends on a count, which it may show as {n}."""

    def __init__(self, one: str, many: str, n: int, /, **fields: object) -> None:
        super().__init__(one, **fields)
        self.many, self.n = many, n

    def __str__(self) -> str:
        return ngettext(self.id, self.many, self.n, **self.fields)


class Joined(Message):
    """Messages, or plain text, one after another."""

    def __init__(self, parts: Iterable[object], between: str = " ") -> None:
        super().__init__(between)
        self.parts = tuple(parts)

    def __str__(self) -> str:
        return self.id.join(map(str, self.parts))


def listing(items: Iterable[object], most: int = 4) -> Message:
    """Items joined as in a sentence. A long list ends in a count."""
    items = tuple(items)
    if len(items) > most:
        some = Joined(items[: most - 1], ", ")
        return Message("{some} and {n} more", some=some, n=len(items) - most + 1)
    if len(items) < 2:
        return Joined(items)
    return Message("{some} and {last}", some=Joined(items[:-1], ", "), last=items[-1])


def in_quotes(name: str) -> Message:
    return Message("“{name}”", name=name)


class InputError(ValueError):
    """Input that cannot be used.

    It is a `ValueError`, whose message names the place, the cause and the way out.

    Examples
    --------
    >>> import featrace
    >>> try:
    ...     featrace.simulate("few", rows=3)
    ... except featrace.InputError as error:
    ...     print(error)
    The rows must be a whole number from 50 to 5000, not 3.
    """
