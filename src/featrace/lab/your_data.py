"""The Your data tab: a user's file, and their choices about it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from featrace.lab.actions import action, new_race
from featrace.lab.job_runner import JobRunner
from featrace.lab.scene import Scene
from featrace.lab.session import Session, Upload
from featrace.messages import InputError, _

if TYPE_CHECKING:
    from featrace.lab.user_table import Draft


def gather(scene: Scene, runner: JobRunner) -> Draft | InputError | None:
    upload = scene.session.upload
    if upload is None:
        return None
    from featrace.lab import user_table

    table = runner.ask(user_table.read, upload.content, upload.decimal, upload.sheet)
    if table is None or isinstance(table, InputError):
        return table
    return runner.ask(user_table.choose, upload, table)


@action
def column(scene: Scene, value: str) -> Session:
    """A choice about one column of the user's table: `kind:position:choice`."""
    if scene.results is None or isinstance(scene.results, InputError):
        return scene.session
    kind, position, choice = value.split(":")
    upload, name = scene.results.upload, scene.results.table.columns[int(position or choice)].name
    if kind == "target":
        upload = upload._replace(target=name)
    elif kind == "use":
        upload = upload._replace(uses={**upload.uses, name: choice})
    else:
        upload = upload._replace(categories=upload.categories ^ {name})
    return scene.session._replace(upload=upload)


@action
def reading(scene: Scene, value: str) -> Session:
    """A choice about the user's file as a whole."""
    upload = scene.session.upload
    key, choice = value.split(":", 1)
    if upload is None or key == "cancel":
        return scene.session._replace(upload=None)
    if key == "shuffle":
        upload = upload._replace(shuffle=choice == "1")
    elif key == "decimal":
        upload = upload._replace(decimal=choice or None)
    else:
        upload = Upload(upload.name, upload.content, sheet=choice or None, shuffle=upload.shuffle)
    return scene.session._replace(upload=upload)


@action
def example(scene: Scene, value: str) -> Session:
    from featrace.data.examples import EXAMPLES, load

    chosen = EXAMPLES[value]
    uses = dict.fromkeys(chosen.exclude, "out")
    credit = f"{chosen.credit} · {_(chosen.licence)}"
    upload = Upload(chosen.file, load(value), credit, target=chosen.target, uses=uses)
    return scene.session._replace(upload=upload)


@action
def race_table(scene: Scene, value: str) -> Session:
    own = None if isinstance(scene.results, InputError | None) else scene.results.to_race()
    if own is None:
        return scene.session
    return new_race(scene.session, tab="race", samples=0)._replace(own=own, racing_own=True)
