"""The library: simulate a sample, race it or a table, or ask for one method or another opinion."""

from collections.abc import Iterable, Sequence
from typing import Any

from featrace.api.inputs import checked_sample, pose
from featrace.api.results import Result, Selection
from featrace.data.samples import Sample
from featrace.engine.search import METHODS
from featrace.jobs import finish
from featrace.lab.contest import hold
from featrace.words import InputError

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
    return Result(finish(hold(*pose(X, y, names, rule, threshold, keep, cv))))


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
    problem = pose(X, y, names, rule, threshold, keep, cv)
    return Selection(finish(hold(*problem, [METHODS[method]])), method)


def subsets(
    X: Any, y: Any = None, *, names: Names = None, rule: str = "cv", keep: Keep = (), cv: Any = None
) -> dict[str, Any]:
    """The best model of each size, as `featrace subsets --json` prints it."""
    from featrace.api.opinions import subsets_record

    return finish(subsets_record(pose(X, y, names, rule, None, keep, cv)))


def lasso(
    X: Any, y: Any = None, *, names: Names = None, keep: Keep = (), cv: Any = None
) -> dict[str, Any]:
    """The lasso's path and the model that CV picks, as `featrace lasso --json` prints them."""
    from featrace.api.opinions import lasso_record

    return finish(lasso_record(pose(X, y, names, "cv", None, keep, cv)))
