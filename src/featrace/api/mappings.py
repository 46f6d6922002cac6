"""What `subsets`, `lasso` and `stability` return: their JSON, as a dict that shows itself well."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from featrace.analysis.as_json import by_size_json, lasso_json, stability_json, subsets_json
from featrace.api.input_guard import check_unchanged
from featrace.api.results import Text, terminal, with_notes

if TYPE_CHECKING:
    from featrace.analysis.record import RaceRecord
    from featrace.analysis.subsets_and_lasso import LassoRecord, SubsetsRecord


class _JsonResult(dict[str, Any]):
    _record: Any

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def _text(self) -> str:
        raise NotImplementedError

    def summary(self) -> str:
        """The result as the command line prints it, and its notes."""
        return Text(with_notes(self._text(), self._record.notes))

    def to_dict(self) -> dict[str, Any]:
        """The result as a plain dict."""
        return dict(self)

    def __str__(self) -> str:
        return str(self.summary())


class SubsetsResult(_JsonResult):
    """The best model of each size.

    It is a dict with the keys of `featrace subsets --json`, each of which is also an attribute.

    Attributes
    ----------
    best : list of dict
        From size 1, the best model's `size`, `features`, and `value` under the rule.
    best_size : int
        The size of the best model of all.
    by_size : dict
        An attribute only, worked out on first use. `best`, `forward` and `backward` each list the
        model of every size, or are None if the method cannot be run. A model also has its
        `training_r2`, `cv_r2` and `standard_error`, and its `cp`, `bic` and `adjr2` (for a
        yes-or-no target, `aic` and `bic`). `choices` has the size that each of those and `cv`
        choose, and `one_se`: the smallest within one standard error of the highest CV R².
    rule : str
    models : int
        How many models there are.
    notes : list of str

    Examples
    --------
    >>> import featrace
    >>> found = featrace.subsets(featrace.simulate("pair"), rule="bic")
    >>> found
    <SubsetsResult: best by bic is ['sales', 'costs', 'rating', 'rivals']>
    >>> found.best_size, found["best"][0]["size"]
    (4, 1)
    >>> found.by_size["forward"][0]["features"], found.by_size["choices"]["one_se"]
    (['rating'], 4)
    """

    def __init__(self, record: SubsetsRecord) -> None:
        super().__init__(subsets_json(record))
        self._record = record

    @property
    def by_size(self) -> dict[str, Any]:
        check_unchanged(self._record.problem.dataset)
        return by_size_json(self._record)

    def _text(self) -> str:
        return terminal().subsets(self._record)

    def _repr_html_(self) -> str:
        from featrace.view.notebook import subsets_view

        return subsets_view(self._record)

    def __repr__(self) -> str:
        features = {model["size"]: model["features"] for model in self.best}.get(self.best_size, [])
        return f"<SubsetsResult: best by {self.rule} is {features}>"


class LassoResult(_JsonResult):
    """The lasso's path, and the model that cross-validation picks from it.

    It is a dict with the keys of `featrace lasso --json`, each of which is also an attribute.

    Attributes
    ----------
    features : list of str
        Those in the model at the best penalty. `candidates` has them all.
    alpha : float
        That penalty, as in scikit-learn's `Lasso` on standardised columns.
    cv_r2, standard_error : float
        Its cross-validated R², and the standard error of that across the folds.
    intercept : float
    coefficients : dict
        By column, in the table's own units, without those that are 0.
    one_se : dict
        The same six for the largest penalty that scores within one standard error of the best.
    entry_order : list of str
        The features, as they first enter when the penalty falls.
    events : list of dict
        Each `action` on a `column`, and the `alpha` at which it happens.
    notes : list of str

    Examples
    --------
    >>> import featrace
    >>> found = featrace.lasso(featrace.simulate("few"))
    >>> found.one_se["alpha"] > found.alpha == found["alpha"]
    True
    """

    def __init__(self, record: LassoRecord) -> None:
        super().__init__(lasso_json(record))
        self._record = record

    def _text(self) -> str:
        return terminal().lasso(self._record)

    def _repr_html_(self) -> str:
        from featrace.view.notebook import lasso_view

        return lasso_view(self._record)

    def __repr__(self) -> str:
        return f"<LassoResult: {self.features}, alpha {self.alpha:.4g}, CV R² {self.cv_r2:.4f}>"


class StabilityResult(_JsonResult):
    """What each method chose on bootstrap resamples of the rows.

    It is a dict with the keys of `featrace stability --json`, each of which is also an attribute.

    Attributes
    ----------
    resamples : int
    methods : dict
        For each method:

        - `features`, its choice on the table itself, and `came_back`, the share of resamples in
          which it made exactly that choice;
        - `inclusion`, the share that picked each feature;
        - `distinct`, how many different models there were, and `models`, the `features` and `share`
          of the commonest 200;
        - `intervals`, each coefficient's 2.5th and 97.5th percentile, counting 0 where its feature
          was not picked; empty with fewer than 40 resamples;
        - `stand_ins`, pairs of `features` that are picked in each other's place, with the shares
          that picked `either` and `both`;
        - `resamples`, how many it could be run on.
    notes : list of str

    Examples
    --------
    >>> import featrace
    >>> found = featrace.stability(featrace.simulate("pair"), resamples=20)
    >>> found.methods["backward"]["inclusion"]["sales"]
    1.0
    """

    def __init__(self, record: RaceRecord) -> None:
        super().__init__(stability_json(record))
        self._record = record

    def _text(self) -> str:
        return terminal().stability(self._record)

    def _repr_html_(self) -> str:
        from featrace.view.notebook import stability_view

        return stability_view(self._record)

    def __repr__(self) -> str:
        back = ", ".join(f"{name} {its['came_back']:.0%}" for name, its in self.methods.items())
        return f"<StabilityResult: in {self.resamples} resamples, the same model for {back}>"
