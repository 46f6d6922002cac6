"""The Race tab: the board, and what appears below it at the finish."""

from featrace.analysis.honest import Honest
from featrace.lab.scene import Scene
from featrace.view.html.race import board
from featrace.view.html.slots import Slot, Slots, html


def slots(scene: Scene) -> Slots:
    if scene.race is None:
        return {"below": Slot("")}
    below = ""
    # This waits for the honest score, so that the last move is painted without delay.
    if isinstance(scene.results.honest, Honest) and not scene.state.lesson:
        from featrace.view.html.race import results

        below = html(results.draw(scene, scene.race))
    return board.slots(scene, scene.race) | {"below": Slot(below)}
