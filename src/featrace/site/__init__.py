"""At build time: fetch the runtime, pack it, draw the first frame, and write the site."""

import re
from pathlib import Path

from featrace.messages import InputError
from featrace.site.bundles import bundles
from featrace.site.notices import notices
from featrace.site.pages import NOTICES_FILE, file_name, page
from featrace.view.html.settings_menu import OFFLINE_FILE

_MARK = "<title>Feature Selection Race</title>"
_BUNDLE = re.compile(r"\w+\.[0-9a-f]{12}\.bin")


def build(folder: Path) -> None:
    """Write the site. Of what is in the folder, only an earlier build's files are replaced."""
    for name in ("index.html", "main.html", OFFLINE_FILE):
        if (folder / name).exists() and _MARK.encode() not in (folder / name).read_bytes()[:4000]:
            raise InputError(f"{folder / name} is some other page. Build into another folder.")
    packed, licences = bundles(), notices()
    files = {file_name(name, content): content for name, content in packed.items()}
    files[NOTICES_FILE] = licences.encode()
    files["index.html"] = page("lab", packed).encode()
    files["main.html"] = page("embed", packed).encode()
    files[OFFLINE_FILE] = page("lab", packed, licences).encode()
    (folder / "bundles").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    for old in (folder / "bundles").iterdir():
        if _BUNDLE.fullmatch(old.name) and f"bundles/{old.name}" not in files:
            old.unlink()
