"""Each language's sentences, compiled."""

from pathlib import Path

import polib

from featrace.messages import LOCALE


def catalogs() -> dict[str, bytes]:
    return {file.stem: polib.pofile(str(file)).to_binary() for file in sorted(LOCALE.glob("*.po"))}


def write_catalogs(folder: Path) -> None:
    """Write each language's .mo file there."""
    for language, catalog in catalogs().items():
        (folder / f"{language}.mo").write_bytes(catalog)
