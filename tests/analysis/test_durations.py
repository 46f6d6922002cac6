from dataclasses import replace
from itertools import product

import numpy as np

from featrace.analysis.durations import BROWSER, CRAWL, LONG, seconds, slow_warning
from featrace.analysis.fold_plans import FoldOptions, plan_folds
from featrace.analysis.named_race import Problem, Terms
from featrace.data.dataset import Dataset
from featrace.jobs import finish


def shaped(rows, widths, folds=5, **terms):
    """A problem whose cells take no memory, since an estimate must not read them."""
    names = tuple(f"x{j}" for j in range(len(widths)))
    levels = {n: tuple(map(str, range(w + 1))) for n, w in zip(names, widths, strict=True) if w > 1}
    X, y = np.broadcast_to(np.nan, (rows, sum(widths))), np.broadcast_to(np.nan, rows)
    dataset = Dataset(X, y, names, "y", levels)
    return Problem(
        dataset, finish(plan_folds(dataset, FoldOptions(folds, in_order=True))), Terms(**terms)
    )


def test_everyday_jobs_get_no_warning_even_in_the_page():
    for job in "method", "race", "nested race", "subsets", "lasso":
        assert slow_warning(shaped(2000, [1] * 16 + [4]), job, slowdown=BROWSER) is None


def test_a_long_job_says_how_long_and_names_a_cheaper_way():
    many_folds = str(slow_warning(shaped(2000, [99] * 3, folds=300), "nested race"))
    assert many_folds.startswith("This may take about ")
    assert many_folds.endswith("You could use 5 folds. That would take less than a minute.")
    assert "BIC" in str(slow_warning(shaped(5000, [49] * 14), "subsets"))
    assert "250 repeats" in str(slow_warning(shaped(9000, [9] * 40), "race", repeats=1000))
    one_wide = shaped(2000, [290] + [1] * 9)
    assert "“x0”, which has 291 levels" in str(slow_warning(one_wide, "lasso", slowdown=500))


def test_a_job_that_will_be_refused_gets_no_warning():
    assert slow_warning(shaped(500, [1] * 60), "subsets") is None


def test_each_kept_feature_halves_the_search_for_subsets():
    free, kept = (shaped(500, [1] * 24, keep=keep) for keep in ((), ("x0", "x1")))
    assert 3.5 < seconds(free, "subsets") / seconds(kept, "subsets") < 4.5


def test_no_race_that_is_too_brief_to_be_estimated_would_have_had_a_warning():
    for rows, folds in (3, 2), (3, 3), (6, 5), (15, 2), (40, 40), (120, 120), (3000, 5), (15000, 2):
        columns = min(1000, CRAWL * LONG // rows // folds)
        for widths, classes in product(([1] * columns, [columns]), (None, ("no", "yes"))):
            problem = shaped(rows, widths, folds)
            problem = problem._replace(dataset=replace(problem.dataset, classes=classes))
            assert seconds(problem, "race") < LONG / 2
