"""The Settings menu of the full lab."""

import htpy as h
from htpy import Node

from featrace.analysis.named_race import rules_for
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

    rules = fill(h.select, "set-rule", **_sets("setting", "rule"))
    languages = fill(h.select, "set-lang", **_sets("show", "lang"))
    threshold = field("threshold", _("Threshold"), _("for CV R², or α"), number("threshold"))
    translated = _("Spanish is model-translated")
    return h.div("#settings.menu", popover=True, role="group", aria_label=_("Settings"))[
        h.button(".close", popovertarget="settings", popovertargetaction="hide")[_("Close")],
        (bounded(key, title) for key, title in _NUMBERS.items()),
        field("rule", _("Rule"), _("judges each move"), rules),
        threshold,
        fill(h.p, "settings-complaint", "complaint", role="alert"),
        button(_("Restore defaults"), "default-settings"),
        field("lang", _("Language"), translated, languages),
    ]


def slots(scene: Scene) -> Slots:
    state = scene.state
    default = RULES[state.rule].threshold
    threshold = default.default if default and state.threshold is None else state.threshold
    numbers: dict[str, float | None] = dict.fromkeys(("rows", "features", "noise"))
    if state.simulated:
        setup = state.setup
        numbers = {"rows": setup.rows, "features": setup.population.width, "noise": state.noise}
    filled = {f"set-{key}": Slot(None, _showing(number)) for key, number in numbers.items()}
    limits = {"min": "0", "max": "1", "step": "0.001"}  # the step is that of the arrow keys
    if default and not default.ends_allowed:
        limits = {"min": "0.01", "max": "0.99", "step": "0.01"}
    return filled | {
        "set-folds": Slot(None, {"value": str(state.folds)}),
        "set-rule": Slot(options(_rules(scene), state.rule), {"value": state.rule}),
        "set-threshold": Slot(None, _showing(threshold) | limits),
        "set-lang": Slot(options(LANGUAGES, state.lang), {"value": state.lang}),
        "settings-complaint": Slot(scene.session.complaint),
    }


def _rules(scene: Scene) -> dict[str, str]:
    names = rules_for(scene.race.dataset) if scene.race else RULES
    return {name: rule_name(RULES[name]) for name in names}


def _showing(number: float | None) -> dict[str, str | bool]:
    """A setting that has no meaning here is empty, and cannot be changed."""
    return {"value": "" if number is None else f"{number:.10g}", "disabled": number is None}


def _sets(action: str, key: str) -> dict[str, str]:
    return {"data_action": action, "data_key": key}
