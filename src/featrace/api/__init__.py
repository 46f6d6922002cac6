"""The library: simulate a sample, and race or search it or a table."""

from collections.abc import Iterable, Sequence
from typing import Any

from featrace.analysis.named_race import run_race
from featrace.api.inputs import checked_sample, problem_from
from featrace.api.results import Result, Selection
from featrace.data.simulated.samples import Sample
from featrace.engine.search import METHODS
from featrace.jobs import finish
from featrace.messages import InputError

__all__ = ["InputError", "Result", "Selection", "lasso", "race", "select", "simulate", "subsets"]

Names = Sequence[str] | None
Keep = Iterable[str | int] | str


def simulate(
    data: str,
    seed: int = 1,
    *,
    rows: int | None = None,
    features: int | None = None,
    noise: float = 1.0,
) -> Sample:
    """The sample that a data set's id and a seed fix, with `.X`, `.y`, `.names` and `.truth`."""
    return checked_sample(data, seed, rows, features, noise)


def race(
    X: Any,
    y: Any = None,
    *,
    names: Names = None,
    rule: str = "cv",
    threshold: float | None = None,
    keep: Keep = (),
    cv: Any = None,
) -> Result:
    """Race the three methods on a sample, or on `X, y` as arrays or data frames.

    `rule` is cv, aic, bic, cp, adjr2 or p. `keep` forces features into every model. Left out, `cv`
    is a sample's own folds, or five shuffled ones; given, it means what it does in scikit-learn.
    """
    return Result(finish(run_race(problem_from(X, y, names, rule, threshold, keep, cv))))


def select(
    X: Any,
    y: Any = None,
    *,
    method: str = "stepwise",
    names: Names = None,
    rule: str = "cv",
    threshold: float | None = None,
    keep: Keep = (),
    cv: Any = None,
) -> Selection:
    """Run one method: forward, backward or stepwise. The rest is as for `race`."""
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    problem = problem_from(X, y, names, rule, threshold, keep, cv)
    return Selection(finish(run_race(problem, [METHODS[method]])), method)


def subsets(
    X: Any, y: Any = None, *, names: Names = None, rule: str = "cv", keep: Keep = (), cv: Any = None
) -> dict[str, Any]:
    """The best model of each size, as `featrace subsets --json` prints it."""
    from featrace.analysis.subsets_and_lasso import subsets_record

    return finish(subsets_record(problem_from(X, y, names, rule, None, keep, cv)))


def lasso(
    X: Any, y: Any = None, *, names: Names = None, keep: Keep = (), cv: Any = None
) -> dict[str, Any]:
    """The lasso's path and the model that CV picks, as `featrace lasso --json` prints them."""
    from featrace.analysis.subsets_and_lasso import lasso_record

    return finish(lasso_record(problem_from(X, y, names, "cv", None, keep, cv)))
