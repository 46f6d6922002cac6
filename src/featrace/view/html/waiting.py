"""What stands in a result's place while it is being worked out, or if it is not to be had."""

from __future__ import annotations

from typing import TYPE_CHECKING

from htpy import Node

from featrace.analysis.named_race import NamedRace
from featrace.lab.job_runner import Cancelled
from featrace.messages import InputError, _
from featrace.view.html.widgets import button, hint, row, working
from featrace.view.text.numbers import count

if TYPE_CHECKING:  # the opening screen has no use for these
    from featrace.analysis.durations import Kind
    from featrace.lab.repeated_races import SoFar


def in_place_of(missing: InputError | None, doing: str, key: str) -> Node:
    """Cancel and Go on share the `key`, so that the focus passes from one to the other."""
    if missing is None:
        return working(doing, button(_("Cancel"), "cancel", key=key))
    if isinstance(missing, Cancelled):
        return row(hint(str(missing)), button(_("Go on"), "resume", key=key))
    return hint(str(missing))


def survey_status(so_far: SoFar, doing: str, key: str) -> Node:
    if isinstance(so_far.stopped, Cancelled):
        told = _("Stopped after {n} of {all}.", n=count(so_far.done), all=count(so_far.wanted))
        return row(hint(told), button(_("Go on"), "resume", key=key))
    return in_place_of(so_far.stopped, doing, key) if so_far.done != so_far.wanted else None


def if_slow(race: NamedRace, job: Kind, repeats: int = 1) -> Node:
    from featrace.analysis.durations import BROWSER, slow_warning

    warning = slow_warning(race.problem, job, slowdown=BROWSER, repeats=repeats)
    return hint(str(warning)) if warning else None
