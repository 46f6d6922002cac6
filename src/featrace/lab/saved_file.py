"""What goes into the offline file that Share saves: the table on screen, and the link to open."""

from featrace.jobs import Job
from featrace.lab.carried_tables import NO_TABLES, pack, table_id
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


def carried(scene: Scene) -> Job[list[bytes]]:
    """No table but the one on screen, packed."""
    key = opening(scene).data
    table = scene.session.tables.built_in.get(key)
    if scene.state.data == OWN and not isinstance(scene.draft, InputError | None):
        from featrace.lab.workbook_to_csv import to_hand_on

        table = yield from to_hand_on(scene.draft)
    return (yield from pack(key, table)) if table else [NO_TABLES.encode()]
