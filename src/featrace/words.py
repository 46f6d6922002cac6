"""The language that sentences come out in, and the error that carries one to the user."""

import gettext
from pathlib import Path

LANGUAGES = {"en": "English", "es": "Español"}
LOCALE = Path(__file__).with_name("locale")
_catalog = gettext.NullTranslations()


class InputError(ValueError):
    """Input that cannot be used. The message names the place, the cause and the way out."""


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


def printable(text: str) -> str:
    """Text without the escapes, line breaks and direction marks that a terminal would obey."""
    text = text.replace("\u00a0", " ")
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
