"""The lasso as a fourth opinion: its coefficient paths, and its picks beside the methods'."""

from functools import lru_cache

import htpy as h
from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.engine.lasso.penalty import Lasso
from featrace.lab.scene import Scene
from featrace.messages import _
from featrace.view.html.results.lasso import lasso_charts, lasso_story
from featrace.view.html.slots import html
from featrace.view.html.waiting import in_place_of
from featrace.view.html.widgets import card, grid, hint, method_label
from featrace.view.text.names import feature_list, label, labels


def draw(scene: Scene, race: NamedRace) -> Node:
    path = scene.results.lasso
    if not isinstance(path, Lasso):
        return card(_("The lasso"), in_place_of(path, _("Following the lasso's path"), "lasso"))
    picks: list[tuple[Node, frozenset[int]]] = [
        (h.b[_("Lasso, best")], path.best.features),
        (h.b[_("Lasso, simplest")], path.one_se.features),
    ]
    for method in race.tracks:
        if look := scene.look(method):
            picks.append((method_label(method), look.features))
    if scene.finished and race.truth is not None:
        picks.append((h.b[_("Truth")], race.truth))
    rows = [[who, str(len(model)), feature_list(race, model)] for who, model in picks]
    running = _("The methods are shown as they stand; finish the race to compare their endings.")
    return card(
        _("The lasso: a fourth opinion"),
        _charts(race, path, scene.state.lang),
        grid(_("Picks"), [_("Method"), _("Size"), _("Features")], rows, "listing"),
        None if scene.finished else hint(running),
    )


@lru_cache(maxsize=1)  # the race's steps do not change them
def _charts(race: NamedRace, path: Lasso, language: str) -> str:
    columns = [label(race, name) for name in race.dataset.column_names]
    return html(lasso_story(labels(race), path), lasso_charts(columns, path))
