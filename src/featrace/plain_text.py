"""A user's text, made fit to show in a message, a label or a terminal."""


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def printable(text: str) -> str:
    """Text without the escapes, line breaks and direction marks that a terminal would obey."""
    text = text.replace("\u00a0", " ")
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
