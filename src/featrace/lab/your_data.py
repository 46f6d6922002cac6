"""The Your data tab: a user's file on its way to a race, and their choices about any table."""

from featrace.data.dataset import Dataset
from featrace.lab import choices, data_sets
from featrace.lab.actions import action, new_race, open_data_set
from featrace.lab.choices import Chosen, replaced, switched
from featrace.lab.drafts import Draft, applies
from featrace.lab.job_runner import JobRunner
from featrace.lab.scene import Scene
from featrace.lab.session import Session
from featrace.lab.table_file import OWN, ChosenTable, TableFile
from featrace.messages import InputError

_FOLDS = ("group", "time", "shuffle", "no-shuffle")  # at most one of them holds


def gather(scene: Scene, runner: JobRunner) -> None:
    """The scene has its tables already."""


def on_show(scene: Scene) -> Draft | None:
    """The table whose columns are on screen: a new one that needs mending, or the one raced."""
    if isinstance(scene.arrival, Draft) and (
        scene.arrival.target or scene.arrival.table.sheets[1:]
    ):
        return scene.arrival
    return scene.draft if isinstance(scene.draft, Draft) else None


def given(session: Session, file: TableFile | InputError) -> Session:
    session = session.with_state(tab="data", sheet=None)._replace(running=False, cancelled=())
    if isinstance(file, InputError):
        return session.with_tables(refusal=file, arriving=None)
    return session.with_tables(arriving=ChosenTable(file, _carried_over(session, file)))


def _carried_over(session: Session, file: TableFile) -> Chosen:
    """Choices stay with columns of the same name. A corrected file keeps the others too."""
    earlier = [table for table in (session.tables.arriving, session.tables.own) if table]
    by_column = (*choices.ONE_COLUMN, *choices.MANY_COLUMNS, "na")
    for table in earlier:
        if _title(table.file) == _title(file):
            # A correction may move the rows, or settle a question about the reading.
            kept = (*by_column, "sheet", "missing", "family", "shuffle", "no-shuffle")
            return tuple(pair for pair in table.chosen if pair[0] in kept)
    return tuple(pair for pair in earlier[0].chosen if pair[0] in by_column) if earlier else ()


def _title(file: TableFile) -> str:
    """What a corrected table still has: its file's name or, if it was pasted, its first line."""
    return file.content[:1000].partition("\n")[0] if isinstance(file.content, str) else file.name


def settled(scene: Scene) -> Session:
    """The session, once a new table can be raced and a link's choices have been checked."""
    session, state, tables = scene.session, scene.state, scene.session.tables
    if isinstance(scene.arrival, Draft) and isinstance(scene.arrival.dataset, Dataset):
        new = scene.arrival.source
        before = tables.own if tables.own and tables.own.file is not new.file else tables.replaced
        return _as_own(session.with_tables(own=new, arriving=None, replaced=before))
    if state.tab == "data" and state.simulated and tables.own:
        return _as_own(session)  # so that Share and Race mean the table that is on screen
    if state.chosen and isinstance(scene.draft, Draft):
        table = scene.draft.table
        bad = [
            pair
            for pair in state.chosen
            if state.data == OWN or (pair[1] and not applies(*pair, table))
        ]
        if bad:
            good = tuple(pair for pair in state.chosen if pair not in bad)
            refused = (*session.refused, *dict(bad))
            return session.with_state(chosen=good)._replace(refused=refused)
    return session


def _as_own(session: Session) -> Session:
    return (
        new_race(session, samples=0) if session.state.data == OWN else open_data_set(session, OWN)
    )


@action
def choose(scene: Scene, value: str) -> Session:
    """A choice about the table on show, as `option:value`. A column is given by its place."""
    draft = on_show(scene) if scene.state.tab == "data" else scene.draft
    if not isinstance(draft, Draft):
        return scene.session
    option, answer = value.split(":", 1)
    chosen = _CHOOSERS.get(option, _one_value)(draft, option, answer)
    session = scene.session
    if draft is scene.arrival:
        return session.with_tables(arriving=draft.source._replace(chosen=chosen))
    if scene.state.data == OWN:
        session = session.with_tables(own=draft.source._replace(chosen=chosen), arriving=None)
        return new_race(session, samples=0)
    usual = session.tables.offered[scene.state.data].chosen
    return new_race(session, samples=0, chosen=choices.changes_from(usual, chosen))


def _one_value(draft: Draft, option: str, answer: str) -> Chosen:
    return replaced(draft.source.chosen, option, [answer])


def _target(draft: Draft, option: str, answer: str) -> Chosen:
    """The targets of a workbook's other sheets stay, for when the user goes back to them."""
    names, chosen = draft.table.names, replaced(draft.source.chosen, "family")
    elsewhere = [name for name in choices.values(chosen, "target") if name not in names]
    return replaced(chosen, "target", [*elsewhere, names[int(answer)]])


def _use(draft: Draft, option: str, answer: str) -> Chosen:
    place, use = answer.split(":")
    chosen, column = draft.source.chosen, draft.table.columns[int(place)]
    # A column that races anyway need not be asked for, in a link or anywhere else.
    wanted = {"keep": "keep", "out": "exclude", "in": draft.stands_aside(column) and "include"}
    for one in ("include", "keep", "exclude"):
        chosen = switched(chosen, one, column.name, on=one == wanted[use])
    return chosen


def _tick(draft: Draft, option: str, answer: str) -> Chosen:
    place, ticked = answer.split(":")
    return switched(draft.source.chosen, option, draft.table.names[int(place)], on=ticked == "1")


def _missing_codes(draft: Draft, option: str, answer: str) -> Chosen:
    place, typed = answer.split(":", 1)
    chosen, name = draft.source.chosen, draft.table.names[int(place)]
    for code in draft.missing_codes(name):
        chosen = switched(chosen, "na", f"{name}={code}", on=False)
    codes = dict.fromkeys(code.strip() for code in typed.split(";"))
    return (*chosen, *(("na", f"{name}={code}") for code in codes if code))


def _folds(draft: Draft, option: str, answer: str) -> Chosen:
    kind, _colon, place = answer.partition(":")
    chosen = tuple(pair for pair in draft.source.chosen if pair[0] not in _FOLDS)
    return (
        replaced(chosen, kind, [draft.table.names[int(place)] if place else "1"])
        if kind
        else chosen
    )


def _row_left_out(draft: Draft, option: str, answer: str) -> Chosen:
    """Without a row's number, all the rows come back."""
    chosen = draft.source.chosen
    return switched(chosen, option, answer, on=True) if answer else replaced(chosen, option)


_CHOOSERS = {
    "target": _target,
    "use": _use,
    "category": _tick,
    "as-is": _tick,
    "na": _missing_codes,
    "folds": _folds,
    "exclude-row": _row_left_out,
}


@action
def reread(scene: Scene, value: str) -> Session:
    """Read the user's file in another way. Until that has worked, the table stays as it was."""
    tables = scene.session.tables
    option, answer = value.split(":", 1)
    answering = isinstance(scene.arrival, InputError) or on_show(scene) is scene.arrival
    source = (tables.arriving if answering else None) or tables.own
    if source is None:
        return scene.session
    chosen = replaced(replaced(source.chosen, "exclude-row"), option, [answer])
    return scene.session.with_tables(arriving=source._replace(chosen=chosen))


@action
def cancel_file(scene: Scene, value: str) -> Session:
    """Give up on the file that is arriving."""
    return scene.session.with_tables(arriving=None)


@action
def earlier_table(scene: Scene, value: str) -> Session:
    tables = scene.session.tables
    if tables.replaced is None:
        return scene.session
    return _as_own(
        scene.session.with_tables(own=tables.replaced, replaced=tables.own, arriving=None)
    )


@action
def race_table(scene: Scene, value: str) -> Session:
    if data_sets.table(scene.session) is None or on_show(scene) is not scene.draft:
        return scene.session
    return scene.session.with_state(tab="race").with_tables(arriving=None)
