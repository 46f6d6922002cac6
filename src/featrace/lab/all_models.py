"""The All models tab: every subset, the lasso, and the model that is pointed at."""

from typing import NamedTuple

from featrace.analysis.best_subsets import ranking_judge
from featrace.analysis.named_race import NamedRace, check_lasso
from featrace.analysis.sizes import SizePaths, paths_by_size
from featrace.engine.lasso.penalty import Lasso
from featrace.engine.search import Look
from featrace.jobs import Job
from featrace.lab.actions import action
from featrace.lab.job_runner import JobRunner
from featrace.lab.model_map import ModelMap, map_models
from featrace.lab.own_model import look_at
from featrace.lab.scene import Scene
from featrace.lab.session import Session
from featrace.messages import InputError


class AllModels(NamedTuple):
    """Each is None while it is being worked out, or if the screen does not show it."""

    lasso: Lasso | InputError | None = None
    model_map: ModelMap | InputError | None = None
    sizes: SizePaths | InputError | None = None
    own: Look | InputError | None = None  # the student's model
    worth_a_wait: bool = False  # their dot should not vanish for the moment that scoring it takes


def gather(scene: Scene, runner: JobRunner) -> AllModels:
    race = scene.race
    if race is None:
        return AllModels()
    own = runner.ask(look_at, race, scene.state.mine, scene.state.tried)
    lasso, mapped = runner.ask(_lasso, race), runner.ask(map_models, race)
    results = AllModels(lasso, mapped, own=own, worth_a_wait=own is None)
    if not scene.state.sizes or results.model_map is None:
        return results
    model_map = results.model_map if isinstance(results.model_map, ModelMap) else None
    return results._replace(sizes=runner.ask(_sizes, race, model_map))


def _lasso(race: NamedRace) -> Job[Lasso]:
    check_lasso(race.dataset)
    return (yield from race.family.lasso(race.keep))


def _sizes(race: NamedRace, model_map: ModelMap | None) -> Job[SizePaths]:
    found = model_map.found if model_map else None
    return (yield from paths_by_size(ranking_judge(race.judge), race.keep, found))


def _map_on_show(scene: Scene) -> ModelMap | None:
    found = scene.results.model_map if isinstance(scene.results, AllModels) else None
    return found if isinstance(found, ModelMap) else None


@action
def point(scene: Scene, value: str) -> Session:
    if not (model_map := _map_on_show(scene)):
        return scene.session
    across, up, aspect = map(float, value.split(","))
    return scene.session._replace(pointed=model_map.nearest(across, up, aspect, scene.state.zoom))


@action
def walk(scene: Scene, value: str) -> Session:
    if not (model_map := _map_on_show(scene)):
        return scene.session
    right, down = map(int, value.split(","))
    return scene.session._replace(pointed=model_map.neighbour(scene.session.pointed, right, down))
