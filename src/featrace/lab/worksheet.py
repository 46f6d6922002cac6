"""The races behind a worksheet, or behind a class set of them whose answers differ."""

from collections import Counter
from typing import NamedTuple

from featrace.analysis.honest import Honest, honest_scores
from featrace.analysis.named_race import NamedRace, run_race
from featrace.analysis.simulation import LIMITS, Setup, race_sample
from featrace.data.simulated.samples import MAX_SEED
from featrace.jobs import Job, portion
from featrace.lab import link
from featrace.lab.actions import action
from featrace.lab.job_runner import JobRunner
from featrace.lab.scene import Scene
from featrace.lab.session import Session
from featrace.messages import InputError

MORE_FEATURES = 4  # at most, on a simulated sheet, so that the counts of models differ too
TRIES = 8  # races looked at, at most, for a sheet whose moves no other sheet has

Moves = tuple[int | None, ...]  # what each method does next


class Sheet:
    """One student's race, frozen at a step, and the sheets that come before it in the set."""

    def __init__(
        self, race: NamedRace, step: int, draw: int, before: "Sheet | None" = None
    ) -> None:
        self.race, self.step = race, step
        self.draw = draw  # the sample's seed; or the resample of a table, where 0 is the table
        self.so_far: tuple[Sheet, ...] = (*(before.so_far if before else ()), self)

    @property
    def number(self) -> int:
        return len(self.so_far)

    @property
    def moves(self) -> Moves:
        race = self.race
        return tuple(look.move for name in race.tracks if (look := race.look(name, self.step)))

    @property
    def given_away(self) -> list[str]:
        """The methods that are so near their end that the finish shows what they do next."""
        return [name for name, looks in self.race.tracks.items() if 0 < len(looks) <= self.step + 2]


class Sheets(NamedTuple):
    made: tuple[Sheet, ...] = ()
    failure: InputError | None = None  # why there are no more
    honest: Honest | None = None  # for the key to a single sheet


def gather(scene: Scene, runner: JobRunner) -> Sheets:
    """A job for each sheet, so that a larger set begins with the smaller one."""
    state, race = scene.state, scene.race
    if race is None:
        return Sheets(failure=scene.failure)
    setup = state.setup if state.simulated else None
    made: tuple[Sheet, ...] = ()
    sheet = runner.ask(_first_sheet, race, state.step, state.seed if setup else 0)
    while isinstance(sheet, Sheet) and len(made := sheet.so_far) < state.copies:
        sheet = runner.ask(_next_sheet, sheet, setup)
    if not isinstance(sheet, Sheet):
        return Sheets(made, sheet)
    if state.sheet == "key" and state.copies == 1:
        honest = runner.ask(honest_scores, race)
        return Sheets(made, honest=Honest({}, None) if isinstance(honest, InputError) else honest)
    return Sheets(made)


def _first_sheet(race: NamedRace, step: int, draw: int) -> Job[Sheet]:
    yield 0.5
    return Sheet(race, min(step, _steps(race)[-1]), draw)


def _next_sheet(last: Sheet, setup: Setup | None) -> Job[Sheet]:
    """Of the next few races, a step whose moves are new, and are not given away by the finish.

    A table's other folds can leave every number as it was, so its rows are resampled instead.
    """
    used = Counter(sheet.moves for sheet in last.so_far)
    parts = Counter(part for sheet in last.so_far for part in enumerate(sheet.moves))

    def faults(sheet: Sheet) -> tuple[int, int, int]:
        shared = sum(parts[part] for part in enumerate(sheet.moves))
        return used[sheet.moves], len(sheet.given_away), shared

    table, draw = last.so_far[0].race.problem, last.draw
    found: list[Sheet] = []
    for attempt in range(TRIES):
        draw = draw % MAX_SEED + 1
        start, stop = attempt / TRIES, (attempt + 1) / TRIES
        try:
            if setup:
                racing = race_sample(_widened(setup, draw), draw)
            else:
                plan = yield from portion(table.plan.resample(draw), start, start)
                racing = run_race(table._replace(plan=plan))
            race = yield from portion(racing, start, stop)
        except InputError:  # some resample of a small table is too poor to race
            if found or attempt < TRIES - 1:
                continue
            raise
        found += [Sheet(race, step, draw, last) for step in _steps(race)]
        if min(map(faults, found))[:2] == (0, 0):
            break
    return min(found, key=faults)


def _widened(setup: Setup, seed: int) -> Setup:
    """With a few more useless features or, where there is no room for more, a few less."""
    width, change = setup.population.width, seed % (MORE_FEATURES + 1)
    has_room = width + MORE_FEATURES <= LIMITS["features"][1]
    width += change if has_room else -change
    return setup._replace(population=setup.population._replace(width=width))


def _steps(race: NamedRace) -> range:
    """Those at which some method still moves, if any does."""
    return range(max(race.steps, 1))


@action
def copies(scene: Scene, value: str) -> Session:
    try:
        return scene.session._replace(state=link.change(scene.state, "copies", value or "1"))
    except InputError as error:
        return scene.session._replace(complaint=str(error))
