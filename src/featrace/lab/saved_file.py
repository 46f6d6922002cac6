"""What goes into the offline file that Share saves: the table on screen, and the link to open."""

from featrace.jobs import Job
from featrace.lab.built_in import pack, table_id
from featrace.lab.scene import Scene
from featrace.lab.state import State
from featrace.lab.table_file import OWN
from featrace.messages import InputError


def opening(scene: Scene) -> State:
    """In the file, the user's table is a built-in one."""
    state, own = scene.state, scene.session.tables.own
    state = state._replace(tab="race") if state.tab == "data" else state
    return state._replace(data=table_id(own.file.name)) if own and state.data == OWN else state


def file_name(scene: Scene) -> str:
    has_table = scene.state.data in (OWN, *scene.session.tables.built_in)
    return f"featrace-{opening(scene).data if has_table else 'offline'}.html"


def carried(scene: Scene) -> Job[str]:
    """No table but the one on screen, packed."""
    key, built_in = opening(scene).data, scene.session.tables.built_in
    if scene.state.data == OWN and not isinstance(scene.draft, InputError | None):
        from featrace.lab.workbook_to_csv import to_hand_on

        return pack({key: (yield from to_hand_on(scene.draft))})
    return pack({key: built_in[key]} if key in built_in else {})
