"""Run what a caller has asked for, and warn first if it will take long."""

import warnings
from collections.abc import Mapping
from typing import Any

from featrace.analysis.durations import Kind, slow_warning
from featrace.analysis.named_race import NamedRace, Problem, run_race
from featrace.api.inputs import problem_from
from featrace.engine.search import METHODS
from featrace.jobs import finish
from featrace.messages import InputError


def run_method(
    X: Any, y: Any, options: Mapping[str, Any], method: str, rule: str, threshold: Any, size: Any
) -> NamedRace:
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    problem = warned(problem_from(X, y, options, rule, threshold, size), "method", depth=1)
    return finish(run_race(problem, [METHODS[method]], detail="ends"))


def warned(problem: Problem, job: Kind, *, repeats: int = 1, depth: int = 0) -> Problem:
    """`depth` counts the calls between the public function and this one."""
    if warning := slow_warning(problem, job, repeats=repeats):
        warnings.warn(str(warning), RuntimeWarning, stacklevel=3 + depth)
    return problem
