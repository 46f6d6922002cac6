"""What stands in a result's place while it is being worked out, or if it is not to be had."""

from htpy import Node

from featrace.analysis import durations
from featrace.analysis.named_race import NamedRace
from featrace.lab.job_runner import Cancelled
from featrace.lab.surveys import SoFar
from featrace.messages import InputError, _
from featrace.view.html.widgets import button, hint, row, working
from featrace.view.text.numbers import count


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


def if_slow(race: NamedRace, job: durations.Kind, repeats: int = 1) -> Node:
    warning = durations.slow_warning(race.problem, job, slowdown=durations.BROWSER, repeats=repeats)
    return hint(str(warning)) if warning else None
