"""The library: simulate a sample, and race or search it or a table."""

from typing import Any, Unpack

from featrace.analysis.named_race import run_race
from featrace.api.inputs import checked_sample, problem_from
from featrace.api.options import Options, documented
from featrace.api.results import Result, Selection
from featrace.api.running import run_method, warned
from featrace.data.simulated.samples import Sample
from featrace.jobs import finish
from featrace.messages import InputError as InputError


def simulate(
    data: str,
    seed: int = 1,
    *,
    rows: int | None = None,
    features: int | None = None,
    noise: float = 1.0,
) -> Sample:
    """Draw a sample from one of the page's simulated data sets, whose truth is known.

    Parameters
    ----------
    data : {"few", "most", "stand-in", "pair", "crowd", "noise", "yes-no"}
        The data set's id. "yes-no" has a target with two values.
    seed : int, default 1
        The same seed gives the same rows on every machine, and in the page.
    rows : int, optional
        From 50 to 5,000. By default the data set's own number.
    features : int, optional
        From 8 to 30. Those beyond the data set's own are useless.
    noise : float, default 1.0
        From 0 to 5 times the data set's usual noise.

    Returns
    -------
    Sample
        With `X`, `y`, `names`, `target`, and `truth`: the features that the target is built from.

    Examples
    --------
    >>> import featrace
    >>> sample = featrace.simulate("pair", seed=7)
    >>> sample.X.shape, sample.truth
    ((200, 8), ('sales', 'costs', 'rating', 'rivals'))
    """
    return checked_sample(data, seed, rows, features, noise)


@documented
def race(
    X: Any,
    y: Any = None,
    *,
    rule: str = "cv",
    threshold: float | None = None,
    size: int | None = None,
    **options: Unpack[Options],
) -> Result:
    """Race forward, backward and stepwise selection on the same rows and folds.

    Parameters
    ----------
    {data}
    {search}
    {names}
    {options}

    Returns
    -------
    Result
        The winner, and a `Selection` for each method. Print it, or its `summary()`.

    Raises
    ------
    InputError
        If the input cannot be used. The message says why, and what to do.

    Examples
    --------
    >>> import featrace
    >>> result = featrace.race(featrace.simulate("pair", seed=7))
    >>> result.winner
    'backward'
    >>> result.methods["backward"].features
    ['sales', 'costs', 'rating', 'rivals']
    """
    problem = warned(problem_from(X, y, options, rule, threshold, size), "race")
    return Result(finish(run_race(problem)))


@documented
def select(
    X: Any,
    y: Any = None,
    *,
    method: str = "stepwise",
    rule: str = "cv",
    threshold: float | None = None,
    size: int | None = None,
    **options: Unpack[Options],
) -> Selection:
    """Choose features by one method.

    Parameters
    ----------
    {data}
    {method}
    {search}
    {names}
    {options}

    Returns
    -------
    Selection
        The features, their coefficients and scores, and `predict` for new rows.

    Raises
    ------
    InputError
        If the input cannot be used. The message says why, and what to do.

    Examples
    --------
    >>> import featrace
    >>> sample = featrace.simulate("pair", seed=7)
    >>> chosen = featrace.select(sample.X, sample.y, names=sample.names, method="backward")
    >>> chosen.features
    ['sales', 'costs', 'rating', 'rivals']
    """
    return Selection(run_method(X, y, options, method, rule, threshold, size), method)


@documented
def stability(
    X: Any,
    y: Any = None,
    *,
    resamples: int = 200,
    rule: str = "cv",
    threshold: float | None = None,
    size: int | None = None,
    **options: Unpack[Options],
) -> dict[str, Any]:
    """Repeat the whole race on bootstrap resamples, to see how far its answer can be trusted.

    Parameters
    ----------
    {data}
    resamples : int, default 200
        How many resamples to race. Groups are drawn whole, and time in stretches.
    {search}
    {names}
    {options}

    Returns
    -------
    dict
        What `featrace stability --json` prints. For each of its "methods": how often each feature
        was picked ("inclusion"), the commonest "models", and the coefficients' "intervals".

    Examples
    --------
    >>> import featrace
    >>> found = featrace.stability(featrace.simulate("pair", seed=7), resamples=50)
    >>> found["methods"]["backward"]["inclusion"]["sales"]
    1.0
    """
    from featrace.analysis.record import record_stability
    from featrace.analysis.stability import check_count
    from featrace.api.mappings import StabilityResult

    check_count(resamples)
    problem = warned(problem_from(X, y, options, rule, threshold, size), "race", repeats=resamples)
    return StabilityResult(finish(record_stability(problem, resamples)))


@documented
def subsets(
    X: Any, y: Any = None, *, rule: str = "cv", **options: Unpack[Options]
) -> dict[str, Any]:
    """Find the best model of each size, among all subsets of the features.

    Parameters
    ----------
    {data}
    rule : {"cv", "aic", "aicc", "bic", "cp", "adjr2"}, default "cv"
        What ranks the models.
    {names}
    {options}

    Returns
    -------
    dict
        What `featrace subsets --json` prints: "best" has a model for each size from 1, and
        "best_size" is the size that the rule prefers. Its attribute `by_size` adds Forward's and
        Backward's model of each size, with their scores and criteria.

    Examples
    --------
    >>> import featrace
    >>> found = featrace.subsets(featrace.simulate("pair", seed=7), rule="bic")
    >>> found["best_size"], found["best"][3]["features"]
    (4, ['sales', 'costs', 'rating', 'rivals'])
    """
    from featrace.analysis.subsets_and_lasso import record_subsets
    from featrace.api.mappings import SubsetsResult

    problem = warned(problem_from(X, y, options, rule), "subsets")
    return SubsetsResult(finish(record_subsets(problem)))


@documented
def lasso(X: Any, y: Any = None, **options: Unpack[Options]) -> dict[str, Any]:
    """Follow the lasso's path, and pick its penalty by cross-validation.

    Parameters
    ----------
    {data}
    {names}
    {options}

    Returns
    -------
    dict
        What `featrace lasso --json` prints: the features' "entry_order" and, at the chosen
        "alpha", the "features", "coefficients" and "cv_r2".

    Examples
    --------
    >>> import featrace
    >>> featrace.lasso(featrace.simulate("pair", seed=7))["entry_order"][:2]
    ['rating', 'rivals']
    """
    from featrace.analysis.subsets_and_lasso import record_lasso
    from featrace.api.mappings import LassoResult

    return LassoResult(finish(record_lasso(warned(problem_from(X, y, options), "lasso"))))
