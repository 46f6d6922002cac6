"""Feature selection as a scikit-learn transformer. Needs the `sklearn` extra."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self

import numpy as np

try:
    from sklearn.base import BaseEstimator
    from sklearn.feature_selection import SelectorMixin
    from sklearn.utils.validation import check_is_fitted, validate_data
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "StepwiseSelector needs scikit-learn: install featrace with its `sklearn` extra."
    ) from error

from featrace.analysis.notes import notes
from featrace.api.indexes import check_indexes
from featrace.api.options import Columns, documented
from featrace.api.results import Selection
from featrace.api.running import run_method
from featrace.data.dataset import FEWEST_ROWS
from featrace.engine.arrays import Flags


@documented
class StepwiseSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps the columns that forward, backward or stepwise selection ends on.

    It chooses as `featrace.select` does. A text column is kept or dropped whole, and `transform`
    passes text and gaps on as they are, for later steps to encode and fill.

    Parameters
    ----------
    {method}
    {search}
    {options}

    Attributes
    ----------
    support_ : ndarray of bool, of shape (n_features_in_,)
        Which columns were chosen.
    cv_r2_ : float
        The chosen model's cross-validated score. It is optimistic, since it guided the search.
    models_scored_ : int
        How many models the search tried.
    moves_ : list of dict
        Each move's "action", "feature" and "value".
    notes_ : list of str
        What was dropped, filled or set aside, and which folds were used. Notes on separated
        classes and on a wild cell are only in the `notes` of `featrace.select`.
    n_features_in_ : int
        How many columns `fit` saw.
    feature_names_in_ : ndarray of str
        Their names, if `X` had names that are all text.

    Examples
    --------
    >>> import featrace
    >>> from featrace.selector import StepwiseSelector
    >>> sample = featrace.simulate("pair", seed=7)
    >>> selector = StepwiseSelector("backward").fit(sample.X, sample.y)
    >>> selector.get_feature_names_out(sample.names).tolist()
    ['sales', 'costs', 'rating', 'rivals']
    >>> selector.transform(sample.X).shape
    (200, 4)
    """

    # As with scikit-learn's group splitters, routed groups arrive without being asked for.
    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        method: str = "stepwise",
        *,
        rule: str = "cv",
        threshold: float | None = None,
        size: int | None = None,
        keep: Columns = (),
        family: str | None = None,
        exclude: Columns = (),
        include: Columns = (),
        category: Columns = (),
        as_is: Columns = (),
        na: Mapping[Any, Any] | None = None,
        missing: str | None = None,
        exclude_rows: Iterable[int] | int = (),
        groups: Any = None,
        time: Any = None,
        shuffle: bool | None = None,
        folds: int | None = None,
        fold_seed: int = 0,
        cv: Any = None,
    ) -> None:
        # scikit-learn reads the parameters from this signature, and wants each stored as given.
        given = locals()
        for name in self._get_param_names():
            setattr(self, name, given[name])

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Run the search.

        Parameters
        ----------
        X : array-like of shape (rows, columns), or data frame
            The features.
        y : array-like of shape (rows,)
            The target: numbers, or any two values.
        groups : array-like of shape (rows,), optional
            Rows of one group share a fold. It takes the place of the selector's own `groups`.

        Returns
        -------
        StepwiseSelector
            This selector, fitted.
        """
        check_indexes(X, y=y)
        if hasattr(X, "columns"):
            validate_data(self, X, y, skip_check_array=True)
        else:
            X, y = validate_data(
                self, X, y, dtype=None, ensure_all_finite=False, ensure_min_samples=FEWEST_ROWS
            )
        options = self.get_params(deep=False) | ({} if groups is None else {"groups": groups})
        search = [options.pop(name) for name in ("method", "rule", "threshold", "size")]
        race = run_method(X, y, options, *search)
        chosen = Selection(race, search[0])
        self.support_: Flags = np.array([n in chosen.features for n in race.dataset.given_names])
        self.cv_r2_ = chosen.cv_r2
        self.models_scored_ = chosen.models_scored
        self.moves_ = chosen.moves
        self.notes_ = [str(note) for note in notes(race)]
        return self

    def transform(self, X: Any) -> Any:
        """Keep the chosen columns.

        Parameters
        ----------
        X : array-like of shape (rows, n_features_in_), or data frame
            The columns that `fit` saw.

        Returns
        -------
        ndarray, or a data frame after `set_output(transform="pandas")`
        """
        if hasattr(X, "isetitem"):
            # scikit-learn converts the whole frame, so a dropped column of dates would stop it.
            dropped = np.flatnonzero(~self.get_support())
            validate_data(self, X, reset=False, skip_check_array=True)
            X = X.copy(deep=False)
            for place in dropped:
                if X.iloc[:, place].dtype.kind not in "fiu":
                    X.isetitem(place, 0)
        return super().transform(X)

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
