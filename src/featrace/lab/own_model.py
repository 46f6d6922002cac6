"""The student as a fourth runner, scored and judged as the methods are."""

from featrace.analysis.named_race import NamedRace, refusals
from featrace.engine.race import Race
from featrace.engine.search import Bounds, Look, Method, search
from featrace.jobs import Job
from featrace.messages import InputError, Message

YOU = "you"
_STANDS_STILL = Method(YOU, starts_full=False, may_add=False, may_remove=False)


def look_at(race: NamedRace, chosen: frozenset[int], tried: int) -> Job[Look]:
    features = race.keep | (chosen & race.judge.features)
    with refusals(race.dataset, race.family):
        looks = yield from search(_STANDS_STILL, race.judge, Bounds(features))
    if not looks:
        raise InputError(Message("There are too few rows to fit this many features."))
    return looks[0]._replace(models_scored=tried)


def race_with(race: NamedRace, own: Look) -> Race:
    return Race(race.judge, race.keep, {**race.tracks, YOU: (own,)})
