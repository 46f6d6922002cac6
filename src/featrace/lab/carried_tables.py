"""Tables that travel inside a built site or a saved file."""

import json
from binascii import a2b_base64, b2a_base64
from functools import partial
from pathlib import PurePath

from featrace.data.examples import EXAMPLES
from featrace.data.simulated.recipes import RECIPES
from featrace.jobs import Job, finish
from featrace.lab.choices import Chosen
from featrace.lab.table_file import OWN, ChosenTable, TableFile

NO_TABLES = "[]"
PIECE_BYTES = 3 << 18  # a multiple of 3, so that base64 pads only the last piece


def table_id(file_name: str) -> str:
    """What a link calls a table: its file's stem. Links ignore case, so no two ids differ in that.

    It takes the place of a real example of that name, but not of a simulated data set.
    """
    stem = PurePath(file_name).stem.strip() or "table"
    if stem.lower() in EXAMPLES:
        return stem.lower()
    return f"{stem}-table" if stem.lower() in (*RECIPES, OWN) else stem


def carry(file_name: str, content: bytes, chosen: Chosen) -> tuple[str, str]:
    """A table's id, and the text for a page. Raises an InputError if it cannot be raced."""
    from featrace.lab.drafts import draft_of
    from featrace.lab.workbook_to_csv import to_hand_on

    key = table_id(file_name)
    draft = finish(draft_of(ChosenTable(TableFile(file_name, content), chosen)))
    return key, b"".join(finish(pack(key, finish(to_hand_on(draft))))).decode()


def pack(key: str, table: ChosenTable) -> Job[list[bytes]]:
    """Pieces of JSON without a "<", so that nothing in it can end the element that holds it."""
    head = json.dumps([key, table.file.name, table.chosen]).replace("<", "\\u003c")
    content = memoryview(_as_bytes(table.file.content))
    pieces = [f'[{head[:-1]}, "'.encode()]
    for start in range(0, len(content), PIECE_BYTES):
        pieces.append(b2a_base64(content[start : start + PIECE_BYTES], newline=False))
        yield start / len(content)
    return [*pieces, b'"]]']


def unpack(text: str) -> dict[str, ChosenTable]:
    return {
        key: ChosenTable(TableFile(name, partial(a2b_base64, data)), tuple(map(tuple, chosen)))
        for key, name, chosen, data in json.loads(text)
    }


def _as_bytes(content: bytes | str) -> bytes:
    """Pasted cells were never bytes, so they get a mark that says how they are encoded."""
    return ("\ufeff" + content).encode() if isinstance(content, str) else content
