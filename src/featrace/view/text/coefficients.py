"""The final models' coefficients, as text."""

from featrace.analysis.named_race import NamedRace
from featrace.analysis.record import coefficient_rows
from featrace.messages import _
from featrace.view.text.numbers import plain


def coefficient_table(race: NamedRace) -> list[list[str]]:
    return [
        [term, *("–" if slope is None else plain(slope, 6) for slope in slopes)]
        for term, slopes in coefficient_rows(race)
    ]


def baseline_note(race: NamedRace) -> str:
    """The level that the final models' coefficients for each text feature are measured from."""
    used = frozenset().union(*(look.features for look in race.finals.values()))
    levels = race.dataset.levels
    baselines = [f"{name}={levels[name][0]}" for name in race.named(used) if name in levels]
    if not baselines:
        return ""
    return _("Each level is compared with its baseline: {levels}.", levels=", ".join(baselines))
