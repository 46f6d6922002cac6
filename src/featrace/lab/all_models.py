"""The All models tab: every subset, the lasso, and the model that is pointed at."""

from typing import NamedTuple

from featrace.engine.lasso.penalty import Lasso, lasso
from featrace.engine.linear.family import Linear
from featrace.lab.actions import action
from featrace.lab.job_runner import JobRunner
from featrace.lab.model_map import ModelMap, chart_models
from featrace.lab.scene import Scene
from featrace.lab.session import Session
from featrace.messages import InputError


class AllModels(NamedTuple):
    lasso: Lasso | InputError | None = None
    atlas: ModelMap | InputError | None = None


def gather(scene: Scene, runner: JobRunner) -> AllModels:
    if scene.race is None:
        return AllModels()
    assert isinstance(scene.race.family, Linear)
    path = runner.ask(lasso, scene.race.family.reduction, scene.race.keep)
    return AllModels(path, None if scene.session.halted else runner.ask(chart_models, scene.race))


@action
def point(scene: Scene, value: str) -> Session:
    if scene.results.atlas is None or isinstance(scene.results.atlas, InputError):
        return scene.session
    across, up, aspect = map(float, value.split(","))
    return scene.session._replace(
        pointed=scene.results.atlas.nearest(across, up, aspect, scene.state.zoom)
    )


@action
def walk(scene: Scene, value: str) -> Session:
    if scene.results.atlas is None or isinstance(scene.results.atlas, InputError):
        return scene.session
    right, down = map(int, value.split(","))
    return scene.session._replace(
        pointed=scene.results.atlas.neighbour(scene.session.pointed, right, down)
    )


@action
def halt(scene: Scene, value: str) -> Session:
    return scene.session._replace(halted=value == "1")
