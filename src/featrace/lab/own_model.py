"""The student as a fourth runner, scored and judged as the methods are."""

from featrace.analysis.named_race import NamedRace, refusals
from featrace.engine.position import Position
from featrace.engine.race import Race
from featrace.engine.search import Look
from featrace.jobs import Job
from featrace.messages import InputError, Message

YOU = "you"


def look_at(race: NamedRace, chosen: frozenset[int], tried: int) -> Job[Look]:
    features = race.keep | (chosen & race.judge.features)
    if not race.judge.can_fit(features):
        raise InputError(Message("There are too few rows to fit this many features."))
    here = Position(race.judge, features)
    with refusals(race.dataset, race.family):
        judgement = yield from here.weigh([])
        cv_r2 = yield from here.cv_r2(last=True)
    return Look(features, cv_r2, judgement, frozenset(), [], None, tried)


def race_with(race: NamedRace, own: Look) -> Race:
    return Race(race.judge, race.keep, {**race.tracks, YOU: (own,)})
