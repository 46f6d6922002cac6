"""A lone cell far outside its column may be a slip or a fact. Find one that decides the result."""

from typing import NamedTuple

import numpy as np

from featrace.analysis.named_race import NamedRace, run_race
from featrace.engine.arrays import Floats
from featrace.jobs import Job, portion
from featrace.messages import InputError, Joined, Message, in_quotes, listing

FAR = 8  # in standard deviations of the other cells
HEAVY = 0.2  # of the column's sum of squares: a lighter cell cannot move a fit much
# The changes in CV R² that make a row decisive:
SPOILS = 0.05
FLATTERS = 0.2  # more, since the far end of a long tail raises R² honestly
SWAYS = 0.02  # either way, if the cell's own feature comes or goes
MOST_TRIED = 3


class Suspect(NamedTuple):
    weight: float  # its share of the column's sum of squares
    row: int
    column: str
    value: float
    usual: tuple[float, float]  # the lowest and highest of the other cells


class WildCell(NamedTuple):
    row_number: int  # as the user counts rows
    column: str
    value: float
    usual: tuple[float, float]
    added: tuple[str, ...]  # to the winner's model, without the row
    removed: tuple[str, ...]
    cv_r2: tuple[float, float]  # the winner's, with the row and without it, on the same folds

    @property
    def note(self) -> Message:
        low, high = map(_number, self.usual)
        cell = Message(
            "One row decides this result. In row {row}, {name} is {value}, where the others run "
            "from {low} to {high}.",
            row=self.row_number,
            name=in_quotes(self.column),
            value=_number(self.value),
            low=low,
            high=high,
        )
        before, after = (f"{score:z.2f}".replace("-", "−") for score in self.cv_r2)
        score = Message(
            "Without that row, CV R² on the same folds goes from {before} to {after}.",
            before=before,
            after=after,
        )
        parts = [cell, score]
        if self.added:
            parts.append(Message("The model gains {names}.", names=_quoted(self.added)))
        if self.removed:
            parts.append(Message("The model loses {names}.", names=_quoted(self.removed)))
        return Joined([*parts, Message("Check the cell.")])


def find_wild_cell(race: NamedRace) -> Job[WildCell | None]:
    """Race again without each suspect's row. Most tables have no suspect."""
    if race.truth is not None:
        return None
    suspects = yield from portion(_suspects(race), 0, 0.1)
    for done, suspect in enumerate(suspects):
        start, stop = (0.1 + 0.9 * tried / len(suspects) for tried in (done, done + 1))
        plan = yield from portion(race.plan.without(suspect.row), start, start)
        problem = race.problem._replace(plan=plan)
        try:
            without = yield from portion(run_race(problem, race.methods, "ends"), start, stop)
        except InputError:  # the other rows cannot be raced
            continue
        if without.finals and (wild := (yield from _if_decisive(suspect, race, without))):
            return wild
    return None


def _suspects(race: NamedRace) -> Job[list[Suspect]]:
    """The heaviest first."""
    dataset, found = race.dataset, []
    numeric = [
        (name, dataset.X[:, span.start])
        for name, span in zip(dataset.names, race.family.spans, strict=True)
        if name not in dataset.levels
    ]
    for done, (name, values) in enumerate([*numeric, (dataset.target, dataset.y)]):
        if suspect := _lone_cell(name, np.ascontiguousarray(values)):
            found.append(suspect)
        yield done / (len(numeric) + 1)
    return sorted(found, reverse=True)[:MOST_TRIED]


def _lone_cell(name: str, values: Floats) -> Suspect | None:
    """A cell that is further from all the others than they are from each other."""
    low, high = float(values.min()), float(values.max())
    upper = values > low / 2 + high / 2
    above = int(np.count_nonzero(upper))
    if above not in (1, len(values) - 1):
        return None
    row = int(upper.argmax() if above == 1 else upper.argmin())
    others = np.delete(values, row)
    usual = float(others.min()), float(others.max())
    if usual[0] == usual[1]:  # a rare flag, not a measurement
        return None
    places = (others - values[row]) / (high - low)  # whose squares cannot overflow
    distance, variance = float(places.mean()) ** 2, float(places.var())
    weight = distance / (distance + len(values) * variance)
    if distance < FAR**2 * variance or weight < HEAVY:
        return None
    return Suspect(weight, row, name, float(values[row]), usual)


def _if_decisive(suspect: Suspect, race: NamedRace, without: NamedRace) -> Job[WildCell | None]:
    before, after = (its.finals[its.verdict.winner] for its in (race, without))
    added = tuple(race.named(after.features - before.features))
    removed = tuple(race.named(before.features - after.features))
    # The race may have steered round the cell at little cost, while a nested race runs into it.
    with_row = yield from portion(race.family.model(after.features, held_out=True).score(), 1, 1)
    gain = after.cv_r2 - before.cv_r2
    spoils = max(gain, after.cv_r2 - (1 - with_row.loss)) >= SPOILS
    sways = suspect.column in added + removed and abs(gain) >= SWAYS
    if not (spoils or sways or -gain >= FLATTERS):
        return None
    number = int(race.dataset.row_numbers[suspect.row])
    scores = before.cv_r2, after.cv_r2
    return WildCell(number, suspect.column, suspect.value, suspect.usual, added, removed, scores)


def _number(value: float) -> str:
    return f"{value + 0.0:.10g}".replace("-", "−")


def _quoted(names: tuple[str, ...]) -> Message:
    return listing(map(in_quotes, names))
