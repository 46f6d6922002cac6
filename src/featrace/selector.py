"""Feature selection as a scikit-learn transformer. Needs the `sklearn` extra."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np

try:
    from sklearn.base import BaseEstimator
    from sklearn.feature_selection import SelectorMixin
    from sklearn.utils.validation import check_is_fitted, validate_data
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "StepwiseSelector needs scikit-learn: install featrace with its `sklearn` extra."
    ) from error

from featrace.api import select
from featrace.data.dataset import FEWEST_ROWS
from featrace.engine.arrays import Flags


class StepwiseSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps the numeric columns that forward, backward or stepwise selection ends on.

    The parameters are those of `featrace.select`. After `fit`, `support_` is the mask of the
    chosen columns, and `cv_r2_`, `models_scored_` and `moves_` describe the search.
    """

    def __init__(
        self,
        method: str = "stepwise",
        *,
        rule: str = "cv",
        threshold: float | None = None,
        keep: Iterable[str | int] = (),
        cv: Any = None,
    ) -> None:
        self.method = method
        self.rule = rule
        self.threshold = threshold
        self.keep = keep
        self.cv = cv

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(
            self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=FEWEST_ROWS
        )
        names = list(getattr(self, "feature_names_in_", [f"x{j}" for j in range(X.shape[1])]))
        chosen = select(X, y, names=names, **self.get_params(deep=False))
        self.support_: Flags = np.array([name in chosen.features for name in names])
        self.cv_r2_ = chosen.cv_r2
        self.models_scored_ = chosen.models_scored
        self.moves_ = chosen.moves
        return self

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
