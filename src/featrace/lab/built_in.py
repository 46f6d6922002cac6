"""Tables that travel inside a built site or a saved file."""

import json
from binascii import a2b_base64, b2a_base64
from collections.abc import Mapping
from functools import partial
from pathlib import PurePath

from featrace.data.simulated.recipes import RECIPES
from featrace.jobs import finish
from featrace.lab.choices import Chosen
from featrace.lab.table_file import OWN, ChosenTable, TableFile


def table_id(file_name: str) -> str:
    """What a link calls a table: its file's stem, unless a simulated data set has that id."""
    stem = PurePath(file_name).stem.strip() or "table"
    return f"{stem}-table" if stem.lower() in (*RECIPES, OWN) else stem


def carry(file_name: str, content: bytes, chosen: Chosen) -> tuple[str, str]:
    """A table's id, and the text for a page. Raises an InputError if it cannot be raced."""
    from featrace.lab.drafts import draft_of
    from featrace.lab.workbook_to_csv import to_hand_on

    key = table_id(file_name)
    draft = finish(draft_of(ChosenTable(TableFile(file_name, content), chosen)))
    return key, pack({key: finish(to_hand_on(draft))})


def pack(tables: Mapping[str, ChosenTable]) -> str:
    """JSON without a "<", so that nothing in it can end the element that holds it."""
    entries = [
        [key, file.name, chosen, b2a_base64(_as_bytes(file.content), newline=False).decode()]
        for key, (file, chosen) in tables.items()
    ]
    return json.dumps(entries).replace("<", "\\u003c")


def unpack(text: str) -> dict[str, ChosenTable]:
    return {
        key: ChosenTable(TableFile(name, partial(a2b_base64, data)), tuple(map(tuple, chosen)))
        for key, name, chosen, data in json.loads(text)
    }


def _as_bytes(content: bytes | str) -> bytes:
    """Pasted cells were never bytes, so they get a mark that says how they are encoded."""
    return ("\ufeff" + content).encode() if isinstance(content, str) else content
