"""What can be raced in the page, which of them is chosen, and what to say about it."""

from collections.abc import Mapping
from typing import NamedTuple

from featrace.analysis.fold_plans import FOLDS, FoldOptions
from featrace.analysis.named_race import NamedRace, Terms
from featrace.analysis.simulation import race_sample, race_table
from featrace.data.simulated.recipes import RECIPES
from featrace.data.simulated.samples import MAX_SEED, columns
from featrace.lab.job_runner import JobRunner
from featrace.lab.session import Session
from featrace.lab.state import EMBED_DATA
from featrace.messages import InputError, _

OWN = "own"  # the menu's value for the user's table


class Description(NamedTuple):
    question: str
    rows: str  # what they are, in the plural: "houses"
    remark: str  # a sentence about where they come from
    meanings: Mapping[str, str]  # of the features and the target, with their units
    redraw: str | None  # the name of the button that gives the next seed, if there is one
    draw: str  # which sample, or which folds


def menu(session: Session) -> dict[str, str]:
    titles = {key: _(RECIPES[key].title) for key in (EMBED_DATA if session.embed else RECIPES)}
    return titles | ({OWN: session.own.name} if session.own else {})


def chosen(session: Session) -> str:
    return OWN if session.racing_own else session.state.data


def describe(session: Session) -> Description:
    if session.own and session.racing_own:
        question = _("What predicts {target}?", target=session.own.dataset.target)
        remark = _("These are real data, so no one knows the truth.")
        return Description(question, _("rows"), remark, {}, None, "")
    state = session.state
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


def ask_for_race(session: Session, runner: JobRunner) -> NamedRace | InputError | None:
    state, own = session.state, session.own
    if own and session.racing_own:
        folds = FoldOptions(None if state.folds == FOLDS else state.folds, not own.shuffle)
        terms = Terms(state.rule, state.threshold, own.keep)
        return runner.ask(race_table, own.dataset, folds, terms)
    return runner.ask(race_sample, state.setup, state.seed)


def expect_next_races(session: Session, runner: JobRunner) -> None:
    """The races that New Data and the menu lead to, so that those answer at once."""
    state = session.state
    if not session.racing_own and (state.rows, state.features, state.folds) == (None, None, FOLDS):
        runner.expect(race_sample, state.setup, state.seed % MAX_SEED + 1)
        for data in EMBED_DATA:
            if (data, 1) != (state.data, state.seed):
                runner.expect(race_sample, state._replace(data=data).setup, 1)
