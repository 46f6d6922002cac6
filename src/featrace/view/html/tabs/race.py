"""The Race tab: the board, and what appears below it at the finish."""

from featrace.lab.scene import Scene
from featrace.view.html.race import board
from featrace.view.html.slots import Slot, Slots


def slots(scene: Scene) -> Slots:
    if scene.race is None:
        return {"below": Slot("")}
    drawn = board.slots(scene, scene.race)
    if scene.results.below is None:
        return drawn | {"below": Slot("")}
    from featrace.view.html.race import results

    return drawn | results.slots(scene)
