"""The table of the runners' sizes, scores and work."""

from collections.abc import Mapping, Sequence

import htpy as h
from htpy import Node
from markupsafe import Markup

from featrace.analysis.named_race import NamedRace
from featrace.engine.search import Look
from featrace.messages import _
from featrace.view.html.slots import Filler, Slot, Slots, either
from featrace.view.text import numbers, verdict
from featrace.view.text.names import label, method_name

CELLS = ("features", "cv", "work", "truth")


def skeleton(runners: Sequence[str], fill: Filler, *, has_truth: bool, embed: bool) -> Node:
    titles: list[Node] = [
        h.span(".unseen")[_("Method")],
        either(_("Features"), _("Size")),
        _("CV R²"),
        either(_("Models scored"), _("Models")) if embed else _("Models scored"),
        either(_("Found the truth?"), _("Truth?")) if embed else _("Found the truth?"),
    ]
    cells = CELLS if has_truth else CELLS[:-1]
    # A row has its name even while its model is being scored.
    fill = Filler({f"{one}-name": Slot(method_name(one)) for one in runners} | fill.slots)
    rows = [
        h.tr(data_row=method, class_=method)[
            fill(h.th, f"{method}-name", "method", scope="row"),
            [fill(h.td, f"{method}-{cell}", cell) for cell in cells],
        ]
        for method in runners
    ]
    heading = h.tr[(h.th(scope="col")[title] for title in titles[: 1 + len(cells)])]
    return h.div(".card.standings")[h.table[h.thead[heading], h.tbody[rows]]]


def slots(race: NamedRace, looks: Mapping[str, Look | None], winner: str, *, embed: bool) -> Slots:
    """The truth stays hidden until there is a winner."""
    most = max(look.models_scored for look in (*race.finals.values(), *looks.values()) if look)
    filled = {}
    for method, look in looks.items():
        cells = [Slot("–"), Slot("–"), Slot("0", {"style": "--work:0"}), Slot("–")]
        if look:
            hidden = either(_("hidden until the finish"), "?") if embed else "?"
            cells = [
                Slot(_with_names(race, look) if embed else str(len(look.features))),
                Slot(numbers.fixed(look.cv_r2)),
                Slot(str(look.models_scored), {"style": f"--work:{look.models_scored / most:.2f}"}),
                Slot(
                    verdict.truth_check(race, look.features, 6 if embed else 2)
                    if winner
                    else hidden
                ),
            ]
        shown = CELLS if race.truth is not None else CELLS[:-1]
        filled[f"{method}-name"] = Slot(method_name(method) + " ★" * (method == winner))
        filled |= {f"{method}-{cell}": slot for cell, slot in zip(shown, cells, strict=False)}
    return filled


def _with_names(race: NamedRace, look: Look) -> str:
    names = ", ".join(label(race, name) for name in race.named(look.features))
    return Markup('{}<span class="wide">{}</span>').format(
        len(look.features), names and f" · {names}"
    )
