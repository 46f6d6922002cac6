"""All that is known of a finished race. Every output reads this, and works nothing out itself."""

from typing import NamedTuple

from featrace.analysis.coefficients import FinalModel, final_models, with_bootstrap
from featrace.analysis.comparison import Comparison, compare
from featrace.analysis.honest import Honest
from featrace.analysis.named_race import NamedRace, Problem, run_race
from featrace.analysis.notes import SEPARATED, notes, runaway_note
from featrace.analysis.stability import USUAL_RESAMPLES, Survey, bootstrap, check_count
from featrace.analysis.wild_cell import WildCell, find_wild_cell
from featrace.jobs import Job, portion
from featrace.messages import Message


class RaceRecord(NamedTuple):
    """A part is None if it was not asked for, or is yet to come."""

    race: NamedRace
    honest: Honest | None = None
    models: tuple[FinalModel, ...] = ()
    comparison: Comparison | None = None
    wild_cell: WildCell | None = None  # None too if there is none
    survey: Survey | None = None  # of bootstrap resamples

    @property
    def notes(self) -> list[Message]:
        found = notes(self.race)
        slopes = (term for model in self.models if not model.separates for term in model.slopes)
        if runaways := dict.fromkeys(term.name for term in slopes if term.runs_away):
            found.append(runaway_note(runaways))
        # A feature that separates them on its own has been named already.
        if any(model.separates for model in self.models) and not self.race.family.giveaways():
            found.append(SEPARATED)
        return [*found, self.wild_cell.note] if self.wild_cell else found

    @property
    def bootstrapped(self) -> tuple[FinalModel, ...]:
        """The models, with what the survey says of them as it stands."""
        return tuple(with_bootstrap(model, self.survey) for model in self.models)

    def model_of(self, method: str) -> FinalModel:
        return next(model for model in self.models if method in model.methods)


def record_race(race: NamedRace, honest: Honest | None) -> Job[RaceRecord]:
    """Everything but the survey. Without the honest scores there is no comparison."""
    models = yield from portion(final_models(race), 0, 0.1)
    yield from portion(race.family.relations(), 0.1, 0.1)  # which the notes will ask for
    wild_cell = yield from portion(find_wild_cell(race), 0.1, 0.2)
    comparison = (yield from portion(compare(race, honest), 0.2, 1)) if honest else None
    return RaceRecord(race, honest, models, comparison, wild_cell)


def record_stability(problem: Problem, resamples: int = USUAL_RESAMPLES) -> Job[RaceRecord]:
    check_count(resamples)
    share = 1 / (resamples + 1)
    race = yield from portion(run_race(problem, detail="ends"), 0, share)
    record = yield from portion(record_race(race, None), share, share)
    return record._replace(survey=(yield from portion(bootstrap(race, resamples), share, 1)))
