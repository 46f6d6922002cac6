"""At build time: fetch the runtime, pack it, draw the first frame, and write the site."""

import re
from pathlib import Path

from featrace.lab.carried_tables import NO_TABLES
from featrace.messages import InputError
from featrace.site.bundles import bundles
from featrace.site.cache_and_programs import write_files
from featrace.site.notices import FIRST_TITLE, NOTICES_FILE, notices
from featrace.site.pages import file_name, pages

_MARK = b">Feature Selection Race</title>"
_BUNDLE = re.compile(r"\w+\.[0-9a-f]{12}\.bin")


def build(folder: Path, built_in: str = NO_TABLES) -> None:
    """Write the site. Of what is in the folder, only an earlier build's files are replaced.

    `built_in` holds tables for the menu, as `lab.carried_tables` packs them.
    """
    packed, licences = bundles(), notices()
    written = {name: page.encode() for name, page in pages(packed, licences, built_in).items()}
    written[NOTICES_FILE] = licences.encode()
    for name in written:
        mark = FIRST_TITLE.encode() if name == NOTICES_FILE else _MARK
        if (folder / name).exists() and mark not in (folder / name).read_bytes()[:4000]:
            raise InputError(f"{folder / name} is some other file. Build into another folder.")
    files = {file_name(name, content): content for name, content in packed.items()}
    write_files(folder, files | written)
    for old in (folder / "bundles").iterdir():
        if _BUNDLE.fullmatch(old.name) and f"bundles/{old.name}" not in files:
            old.unlink()
