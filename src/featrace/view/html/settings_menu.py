"""The Settings menu of the full lab."""

import htpy as h
from htpy import Node

from featrace.analysis.simulation import LIMITS
from featrace.engine.rules import RULES
from featrace.lab.scene import Scene
from featrace.messages import LANGUAGES, N_, _
from featrace.view.html.controls import options
from featrace.view.html.slots import Filler, Slot, Slots
from featrace.view.html.widgets import button
from featrace.view.text.names import rule_name

_NUMBERS = {
    "rows": N_("Rows"),
    "features": N_("Features"),
    "noise": N_("Noise"),
    "folds": N_("Folds"),
}
OFFLINE_FILE = "featrace-offline.html"


def draw(fill: Filler) -> Node:
    def field(key: str, title: str, hint: str, control: Node) -> Node:
        return h.div(".field")[h.label(for_=f"set-{key}")[title], control, h.small[hint]]

    def number(key: str, **limits: str) -> Node:
        return fill.open(h.input, f"set-{key}", type="number", **_sets("setting", key), **limits)

    def bounded(key: str, title: str) -> Node:
        low, high = LIMITS[key]
        hint = _("{low} to {high}", low=low, high=high)
        if key == "noise":
            hint = _("{low} to {high} times the usual", low=low, high=high)
        step = "any" if key == "noise" else "1"
        return field(key, _(title), hint, number(key, min=str(low), max=str(high), step=step))

    def menu(key: str, action: str, titles: dict[str, str]) -> Node:
        chosen = str(fill.slots[f"set-{key}"].attributes["value"])
        return fill.open(h.select, f"set-{key}", **_sets(action, key))[options(titles, chosen)]

    rules = {name: rule_name(rule) for name, rule in RULES.items()}
    threshold = field(
        "threshold", _("Threshold"), _("for CV R², or α"), number("threshold", step="any")
    )
    translated = _("Spanish is model-translated")
    return h.div("#settings.menu", popover=True, role="group", aria_label=_("Settings"))[
        (bounded(key, title) for key, title in _NUMBERS.items()),
        field("rule", _("Rule"), _("judges each move"), menu("rule", "setting", rules)),
        threshold,
        fill(h.p, "settings-complaint", "complaint", role="alert"),
        button(_("Restore defaults"), "default-settings"),
        field("lang", _("Language"), translated, menu("lang", "show", LANGUAGES)),
    ]


def slots(scene: Scene) -> Slots:
    state, setup, own = scene.state, scene.state.setup, scene.session.racing_own
    default = RULES[state.rule].threshold
    threshold = default.default if default and state.threshold is None else state.threshold
    numbers = {"rows": setup.rows, "features": setup.population.width, "noise": state.noise}
    filled = {
        f"set-{key}": Slot(None, {"value": "" if own else f"{number:.10g}", "disabled": own})
        for key, number in numbers.items()
    }
    limits = {"min": "0", "max": "0.999" if default and not default.ends_allowed else "1"}
    shown: dict[str, str | bool] = {
        "value": "" if threshold is None else f"{threshold:.10g}",
        "disabled": default is None,
    }
    return filled | {
        "set-folds": Slot(None, {"value": str(state.folds)}),
        "set-rule": Slot(None, {"value": state.rule}),
        "set-threshold": Slot(None, shown | limits),
        "set-lang": Slot(None, {"value": state.lang}),
        "settings-complaint": Slot(scene.session.complaint),
    }


def _sets(action: str, key: str) -> dict[str, str]:
    return {"data_action": action, "data_key": key}
