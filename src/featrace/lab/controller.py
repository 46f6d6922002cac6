"""The one place where the page's state changes: a link, an action or a file in, a scene out."""

from time import perf_counter

from featrace.lab import link, predict
from featrace.lab.actions import ACTIONS
from featrace.lab.job_runner import JobRunner
from featrace.lab.progress import Progress
from featrace.lab.scene import Scene, gather
from featrace.lab.session import Session, Upload
from featrace.lab.state import State
from featrace.messages import InputError

# Seconds that a click waits for its race or table, rather than flash a progress bar.
PATIENCE = 0.15


class Controller:
    def __init__(self, *, embed: bool = False, progress: Progress | None = None) -> None:
        self.runner = JobRunner()
        self.scene = Scene(Session(embed=embed, progress=progress or Progress()))

    @property
    def fragment(self) -> str:
        """The link to what is on screen. Of a user's table it holds nothing."""
        state = self.scene.state
        if self.scene.session.racing_own:
            state = State(tab="data", lang=state.lang, rule=state.rule, threshold=state.threshold)
        return link.write(state)

    def open(self, fragment: str) -> None:
        before = self.scene.session
        state, refused = link.read(fragment, embed=before.embed)
        fresh = Session(state, before.embed, refused=tuple(refused), progress=before.progress)
        self._enter(fresh._replace(upload=before.upload, own=before.own))

    def do(self, action: str, value: str = "") -> None:
        session = self.scene.session.without_notes()
        self._enter(ACTIONS[action](self.scene._replace(session=session), value))

    def load(self, upload: Upload | InputError) -> None:
        """Take a user's file, or the reason why it was refused unread."""
        session = self.scene.session.without_notes().with_state(tab="data", sheet=None)
        session = session._replace(running=False)
        if isinstance(upload, InputError):
            self._enter(session._replace(file_complaint=str(upload)))
        else:
            self._enter(session._replace(upload=upload))

    def retell(self) -> None:
        """Work everything out again, after a change of language."""
        self.runner.forget_sentences()
        session = self.scene.session
        if own := session.own:
            session = session._replace(own=own._replace(dataset=own.prepare_again()))
        self._enter(session)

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
        scene = gather(session, self.runner)
        while _is_blank(scene) and self.runner.work(deadline - perf_counter()):
            scene = gather(session, self.runner)
        settled = _settled(scene)
        scene = scene if settled is session else gather(settled, self.runner)
        self.scene = scene._replace(session=predict.noting_what_is_shown(scene))


def _is_blank(scene: Scene) -> bool:
    if scene.state.tab == "data" and scene.session.upload:
        return scene.results is None
    return scene.race is None and scene.failure is None


def _settled(scene: Scene) -> Session:
    """The session without what its race turns out not to have: late steps, absent features."""
    session, state = scene.session, scene.state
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
