"""`python -m tools.messages` brings each .po file up to date with the sentences in the source."""

from pathlib import Path

import polib
from babel.messages.extract import extract_from_dir

from featrace.messages import LOCALE
from featrace.site.shell import sentences

KEYWORDS = {"_": None, "N_": None, "Message": None, "ngettext": (1, 2), "Counted": (1, 2)}


def template() -> polib.POFile:
    """Every sentence that can be translated, in the order of the source."""
    found = extract_from_dir(Path(LOCALE).parent, keywords=KEYWORDS)
    catalog = polib.POFile()
    in_source = [message for _file, _line, message, *_rest in found]
    for message in dict.fromkeys([*sentences(), *in_source]):
        if isinstance(message, str):
            catalog.append(polib.POEntry(msgid=message))
        else:
            one, many = message
            catalog.append(
                polib.POEntry(msgid=one, msgid_plural=many, msgstr_plural={0: "", 1: ""})
            )
    return catalog


if __name__ == "__main__":
    for path in LOCALE.glob("*.po"):
        catalog = polib.pofile(str(path), wrapwidth=100)
        catalog.merge(template())
        catalog[:] = [entry for entry in catalog if not entry.obsolete]
        catalog.save()
        print(f"{path.name}: {len(catalog.untranslated_entries())} sentences to translate")
