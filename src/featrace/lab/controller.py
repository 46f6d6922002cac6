"""The one place where the page's state changes: a link, an action or a file in, a scene out."""

from time import perf_counter

from featrace.lab import link, predict_game
from featrace.lab.actions import ACTIONS
from featrace.lab.carried_tables import NO_TABLES, unpack
from featrace.lab.job_runner import JobRunner
from featrace.lab.scene import Scene, gather
from featrace.lab.session import Session
from featrace.lab.state import State
from featrace.lab.student_progress import Progress
from featrace.lab.table_file import OWN, TableFile, Tables
from featrace.messages import InputError, Message

# Seconds that a click waits for its race or table, rather than flash a progress bar.
PATIENCE = 0.1
FIRST_PATIENCE = 1.0  # the first fit is slow, and the page is still showing that it starts


class Controller:
    def __init__(
        self, *, embed: bool = False, progress: Progress | None = None, built_in: str = NO_TABLES
    ) -> None:
        """`built_in` holds the tables that are inside the page, as `pack` wrote them."""
        self.runner = JobRunner()
        self._has_opened = False
        tables = Tables(unpack(built_in))
        self.scene = Scene(Session(embed=embed, progress=progress or Progress(), tables=tables))

    @property
    def fragment(self) -> str:
        """The link to what is on screen. Of a user's table it holds nothing."""
        return link.write(self.scene.state)

    def open(self, fragment: str) -> None:
        before = self.scene.session.without_notes()
        state, refused = link.read(
            fragment, embed=before.embed, tables=[*before.tables.offered, OWN]
        )
        session = Session(state, before.embed, refused=tuple(refused), progress=before.progress)
        session = session._replace(tables=before.tables)
        if state.data == OWN and before.tables.own is None:
            session = _asking_for_the_table(session)
        self._enter(session, PATIENCE if self._has_opened else FIRST_PATIENCE)
        self._has_opened = True

    def do(self, action: str, value: str = "") -> None:
        session = self.scene.session.without_notes()
        self._enter(ACTIONS[action](self.scene._replace(session=session), value))

    def load(self, file: TableFile | InputError) -> None:
        """Take a user's file, or the reason why it was refused unread."""
        from featrace.lab import your_data

        # Without a wait: a file's first steps import its reader, which takes long enough.
        self._enter(your_data.given(self.scene.session.without_notes(), file), patience=0)

    def resume(self) -> None:
        """Ask again for what the screen needs, after the work on it was broken off."""
        self._enter(self.scene.session)

    def work(self, seconds: float) -> bool:
        """Get on with the long work. True if the scene has changed."""
        before = self.scene
        if self.runner.work(seconds):
            self._enter(before.session, patience=0)
        return self.scene != before

    def finish_work(self) -> None:
        while self.runner.busy:
            self.work(1)

    def _enter(self, session: Session, patience: float = PATIENCE) -> None:
        deadline = perf_counter() + patience
        left = self.scene.state
        if not left.simulated and left.data != session.state.data:
            session = session.with_tables(left_at={**session.tables.left_at, left.data: left})
        while True:
            scene = gather(session, self.runner)
            session = _settled(scene)
            if session is scene.session and not (
                _is_blank(scene) and self.runner.work(deadline - perf_counter())
            ):
                break
        self.scene = scene._replace(session=predict_game.noting_what_is_shown(scene))


def _asking_for_the_table(session: Session) -> Session:
    """A link to someone's own table opens where its file can be given."""
    refusal = Message("A link never holds anyone's own table. Choose its file to race it again.")
    state = State(tab="data", lang=session.state.lang)
    return session._replace(state=state).with_tables(
        refusal=InputError(refusal), left_at={**session.tables.left_at, OWN: session.state}
    )


def _is_blank(scene: Scene) -> bool:
    if scene.state.tab == "data" and scene.session.tables.arriving:
        return scene.working is not None
    if scene.race is None:
        return scene.failure is None
    return getattr(scene.results, "worth_a_wait", False)


def _settled(scene: Scene) -> Session:
    """The session without what its race turns out not to have: late steps, absent features."""
    session, state = scene.session, scene.state
    if state.tab == "data" or not state.simulated:
        from featrace.lab import your_data

        if (with_table := your_data.settled(scene)) is not session:
            return with_table
    if scene.race is None:
        return session._replace(running=False) if scene.failure and session.running else session
    features = range(len(scene.race.dataset.names))
    if state.chip and state.chip.feature not in features:
        session = session._replace(refused=(*session.refused, "chip"))
        state = state._replace(chip=None)
    if not state.mine.issubset(features):
        session = session._replace(refused=(*session.refused, "mine"))
        state = state._replace(mine=frozenset())
    if state.step > scene.last_step:
        state = state._replace(step=scene.last_step)
    if scene.finished and session.running:
        session = session._replace(running=False)
    return session if state is session.state else session._replace(state=state)
