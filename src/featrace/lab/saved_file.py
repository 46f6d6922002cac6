"""What goes into the offline file that Share saves: the table on screen, and the link to open."""

from collections.abc import Mapping
from typing import NamedTuple

from featrace.lab.built_in import table_id
from featrace.lab.scene import Scene
from featrace.lab.state import State
from featrace.lab.table_file import OWN, ChosenTable
from featrace.messages import InputError


class SavedFile(NamedTuple):
    name: str
    tables: Mapping[str, ChosenTable]
    state: State


def saved_file(scene: Scene) -> SavedFile:
    """It holds no table but the one on screen."""
    state, tables = scene.state, scene.session.tables
    state = state._replace(tab="race") if state.tab == "data" else state
    if state.data == OWN and not isinstance(scene.draft, InputError | None):
        state = state._replace(data=table_id(scene.draft.source.file.name))
        # Choices that are left over from other files would give their columns' names away.
        table = scene.draft.source._replace(chosen=scene.draft.chosen)
    elif state.data in tables.built_in:
        table = tables.built_in[state.data]
    else:
        return SavedFile("featrace-offline.html", {}, state)
    return SavedFile(f"featrace-{state.data}.html", {state.data: table}, state)
