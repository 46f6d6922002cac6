"""What can be raced in the page, which of them is chosen, and what to say about it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from featrace.analysis.fold_plans import FOLDS, FoldOptions, plan_folds
from featrace.analysis.honest import honest_scores
from featrace.analysis.named_race import NamedRace, Problem, Terms, run_race
from featrace.analysis.simulation import race_sample
from featrace.data.dataset import Dataset
from featrace.data.examples import EXAMPLES, Example
from featrace.data.simulated.recipes import RECIPES
from featrace.data.simulated.samples import MAX_SEED, columns
from featrace.jobs import Job
from featrace.lab.choices import laid_over
from featrace.lab.job_runner import JobRunner
from featrace.lab.session import Session
from featrace.lab.state import EMBED_DATA, State
from featrace.lab.table_file import OWN, ChosenTable
from featrace.messages import InputError, Message, _

if TYPE_CHECKING:
    from featrace.lab.drafts import Draft
    from featrace.lab.scene import Scene


class Description(NamedTuple):
    question: str
    rows: str  # what they are, in the plural: "houses"
    remark: str  # a sentence about where they come from
    meanings: Mapping[str, str]  # of the features and the target, with their units
    redraw: str | None  # the name of the button that gives the next seed, if there is one
    draw: str  # which sample, or which folds


def menu(session: Session) -> dict[str, str]:
    if session.embed:
        return {key: _(RECIPES[key].title) for key in EMBED_DATA}
    tables = session.tables
    titles = {key: _(recipe.title) for key, recipe in RECIPES.items()}
    titles |= {key: _(real.title) for key, real in EXAMPLES.items()}
    titles |= {key: table.file.name for key, table in tables.built_in.items()}
    return titles | ({OWN: tables.own.file.name} if tables.own else {})


def chosen(session: Session) -> str:
    return session.state.data


def example(session: Session) -> Example | None:
    """The real example that is chosen, unless a teacher's table has taken its id."""
    key = session.state.data
    return None if key in session.tables.built_in else EXAMPLES.get(key)


def table(session: Session) -> ChosenTable | None:
    """The table that is chosen, with the choices in force."""
    state = session.state
    if usual := session.tables.offered.get(state.data):
        return usual._replace(chosen=laid_over(usual.chosen, state.chosen))
    return session.tables.own if state.data == OWN else None


def describe(scene: Scene) -> Description:
    state = scene.state
    if not state.simulated:
        return _describe_table(scene)
    recipe = RECIPES[state.data]
    known = (*columns(recipe, state.setup.population.width), recipe.target)
    return Description(
        _(recipe.question),
        _(recipe.subjects),
        _("Three methods race to find out which of them matter."),
        {column.name: _(column.meaning) for column in known},
        _("New Data"),
        _("sample {seed}", seed=state.seed),
    )


def _describe_table(scene: Scene) -> Description:
    session, race = scene.session, scene.race
    target = getattr(scene.draft, "target", None)
    question = (
        _("What predicts {target}?", target=target) if target else menu(session)[chosen(session)]
    )
    rows, meanings, remark = _("rows"), {}, _("No one knows which features truly matter here.")
    if real := example(session):
        rows, remark = _(real.subjects), _("These are real data, so no one knows the truth.")
        meanings = {name: _(meaning) for name, meaning in real.meanings.items()}
        if target in (None, real.target):
            question = _(real.question)
    if race and not race.plan.shuffled:
        return Description(question, rows, remark, meanings, None, str(race.plan.label()))
    draw = _("shuffle {seed}", seed=scene.state.seed)
    if race and race.plan.column:
        draw = f"{race.plan.label()}, {draw}"
    return Description(question, rows, remark, meanings, _("New Folds"), draw)


def ask_for_drafts(
    session: Session, runner: JobRunner
) -> tuple[Draft | InputError | None, Draft | InputError | None]:
    """Of a file that has just been given, and of the table that is chosen."""
    arriving = session.tables.arriving if session.state.tab == "data" else None
    current, own = table(session), session.tables.own
    if not (arriving or current or own):
        return None, None
    from featrace.lab.drafts import ask_for_draft, reading_of

    arrival = ask_for_draft(arriving, runner) if arriving else None
    draft = ask_for_draft(current, runner) if current else None
    if own:  # so that a look at another data set does not cost a second reading
        runner.keep(*reading_of(own))
    return arrival, draft


def ask_for_race(
    session: Session, draft: Draft | InputError | None, runner: JobRunner
) -> NamedRace | InputError | None:
    state = session.state
    if state.simulated:
        return runner.ask(race_sample, state.setup, state.seed)
    if draft is None or isinstance(draft, InputError):
        return draft
    if draft.dataset is None or isinstance(draft.dataset, InputError):
        return draft.dataset
    options = fold_options(state, in_order=draft.has("no-shuffle"))
    terms = Terms(state.rule, state.threshold, draft.dataset.keep)
    problem = runner.ask(_problem, draft.dataset, options, terms)
    return runner.ask(run_race, problem) if isinstance(problem, Problem) else problem


def _problem(dataset: Dataset, options: FoldOptions, terms: Terms) -> Job[Problem]:
    return Problem(dataset, (yield from plan_folds(dataset, options)), terms)


def slow_warning(scene: Scene) -> Message | None:
    """If the race or the honest score that the screen waits for will take over a minute."""
    if scene.working is None or scene.state.simulated:
        return None
    from featrace.analysis import durations

    job, (subject, *_others) = scene.working
    if job is run_race and isinstance(subject, Problem):
        return durations.slow_warning(subject, "race", slowdown=durations.BROWSER)
    if job is honest_scores and scene.race:
        return durations.slow_warning(scene.race.problem, "nested race", slowdown=durations.BROWSER)
    return None


def fold_options(state: State, *, in_order: bool) -> FoldOptions:
    """A link counts shuffles from 1, and the command line from 0."""
    count = None if state.folds == FOLDS else state.folds
    return FoldOptions(count, in_order, (state.seed - 1) % (MAX_SEED + 1))


def expect_next_races(session: Session, runner: JobRunner) -> None:
    """The races that New Data and the menu lead to, so that those answer at once."""
    state = session.state
    if state.simulated and (state.rows, state.features, state.folds) == (None, None, FOLDS):
        runner.expect(race_sample, state.setup, state.seed % MAX_SEED + 1)
        for data in EMBED_DATA:
            if (data, 1) != (state.data, state.seed):
                runner.expect(race_sample, state._replace(data=data).setup, 1)
