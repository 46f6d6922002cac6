"""What `race` and `select` return. Each figure is worked out, and its code loaded, on first use."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from featrace.analysis.honest import Honest, honest_scores
from featrace.analysis.named_race import NamedRace
from featrace.api.input_guard import check_unchanged
from featrace.jobs import finish
from featrace.messages import InputError, Message

if TYPE_CHECKING:
    from featrace.analysis.coefficients import FinalModel
    from featrace.analysis.record import RaceRecord
    from featrace.data.table import Way
    from featrace.engine.arrays import Floats
    from featrace.view.terminal import Terminal


class Text(str):
    """Text that a prompt or a notebook shows as it is, without quotes."""

    def __repr__(self) -> str:
        return str(self)


def terminal() -> Terminal:
    from featrace.view.terminal import Terminal

    return Terminal(100, colour=False)


def with_notes(text: str, notes: Iterable[Message]) -> str:
    """A note that leaves a choice is followed by the argument for each way on."""
    lines = [
        terminal().paragraph(note, *map(_argument, getattr(note, "ways", ()))) for note in notes
    ]
    return "\n".join([text, "", *lines]).rstrip()


def _argument(way: Way) -> str:
    return f"({way.label}: {way.option}={way.value!r})"


def _as_text(record: RaceRecord, *, detail: bool = False) -> str:
    text = with_notes(terminal().race(record, detail=detail), record.notes)
    if record.wild_cell:
        text += f"\nTo leave that row out, pass exclude_rows=[{record.wild_cell.row_number}]."
    return text


class _Outcome:
    def __init__(self, race: NamedRace) -> None:
        self._race = race

    @property
    def _checked_race(self) -> NamedRace:
        """For work that reads the rows again."""
        check_unchanged(self._race.dataset)
        return self._race

    @cached_property
    def _honest(self) -> Honest:
        return finish(honest_scores(self._checked_race))

    @cached_property
    def _quick_record(self) -> RaceRecord:
        from featrace.analysis.record import record_race

        return finish(record_race(self._checked_race, None))

    @cached_property
    def _record(self) -> RaceRecord:
        from featrace.analysis.comparison import compare

        comparison = finish(compare(self._checked_race, self._honest))
        return self._quick_record._replace(honest=self._honest, comparison=comparison)

    @property
    def family(self) -> str:
        return self._race.dataset.family

    @property
    def event(self) -> str | None:
        classes = self._race.dataset.classes
        return classes[1] if classes else None

    @property
    def notes(self) -> list[str]:
        return [str(note) for note in self._quick_record.notes]

    def summary(self, resamples: int | None = None) -> str:
        """The report as text: the models, their honest scores and stability, and the methods.

        It has no p-values, since after selection the ordinary ones are too small.

        Parameters
        ----------
        resamples : int, optional
            How many bootstrap resamples to repeat the selection on; 0 for none. By default 200,
            unless the table is so large that they would take more than a few seconds.

        Returns
        -------
        str

        Examples
        --------
        >>> import featrace
        >>> chosen = featrace.select(featrace.simulate("few"))
        >>> "95% interval" in chosen.summary(resamples=40)
        True
        """
        from featrace.analysis.stability import bootstrap, unasked_resamples

        count = unasked_resamples(self._race) if resamples is None else resamples
        survey = finish(bootstrap(self._checked_race, count)) if count else None
        record = self._record._replace(survey=survey)
        return Text(_as_text(record, detail=True))

    def __str__(self) -> str:
        return _as_text(self._quick_record)

    def _repr_html_(self) -> str:
        from featrace.view.notebook import race_view

        return race_view(self._record)


class Selection(_Outcome):
    """The model that one method ended on.

    Attributes
    ----------
    method : str
        "forward", "backward" or "stepwise".
    features : list of str
        The chosen features, in column order.
    family : str
        "linear" or "logistic".
    event : str or None
        Of a yes-or-no target, the value whose probability is modelled.
    cv_r2 : float
        The model's cross-validated R²; McFadden's for logistic regression. The search saw these
        same rows, so it may flatter the model.
    honest_r2 : float or None
        Nested CV R² or, for a simulated sample, R² on new rows. None if the rows are too few.
    models_scored : int
        How many models the search compared.
    moves : list of dict
        Each move's `action`, `feature` and `value`.
    intercept : float
    coefficients : dict
        By column, in the table's own units, fitted to every row. Log odds for logistic regression.
    standard_errors : dict
        By column, as R and statsmodels give them; None for a column that follows from others.
        They ignore the selection: `featrace.stability` gives intervals that do not.
    notes : list of str
        What was dropped, filled, set aside or forced in, which folds were used, and what to check.

    Examples
    --------
    >>> import featrace
    >>> sample = featrace.simulate("few")
    >>> chosen = featrace.select(sample, method="backward")
    >>> chosen.features == list(sample.truth)
    True
    >>> chosen.standard_errors.keys() == chosen.coefficients.keys()
    True
    """

    def __init__(self, race: NamedRace, method: str) -> None:
        if not race.tracks[method]:
            from featrace.analysis.notes import cannot_start

            raise InputError(f"{method.capitalize()} {cannot_start(race)}.")
        if len(race.tracks) > 1:
            race = NamedRace(race.problem, race.judge, race.keep, {method: race.tracks[method]})
        super().__init__(race)
        self._last = race.tracks[method][-1]
        self.method = method
        self.features: list[str] = race.named(self._last.features)
        self.cv_r2: float = self._last.cv_r2
        self.models_scored: int = self._last.models_scored

    @cached_property
    def _model(self) -> FinalModel:
        from featrace.analysis.coefficients import final_models

        return finish(final_models(self._checked_race))[0]

    @property
    def moves(self) -> list[dict[str, Any]]:
        from featrace.analysis.as_json import moves_json

        return moves_json(self._race, self.method)

    @property
    def intercept(self) -> float:
        return self._model.intercept.estimate

    @property
    def coefficients(self) -> dict[str, float]:
        return {term.name: term.estimate for term in self._model.slopes}

    @property
    def standard_errors(self) -> dict[str, float | None]:
        return {term.name: term.standard_error for term in self._model.slopes}

    @property
    def honest_r2(self) -> float | None:
        return self._honest.scores.get(self.method)

    def predict(self, X: Any) -> Floats:
        """Predict the target of new rows; for a yes-or-no target, the probability of the event.

        Parameters
        ----------
        X : data frame, mapping or array
            Columns are matched by name, and only the chosen features are needed. An array must
            have the columns that were raced, in their order.

        Returns
        -------
        ndarray
            One number for each row. It is NaN for a row with a gap in a feature that had none.

        Raises
        ------
        InputError
            If a chosen feature is missing, or has a level that the model never saw.

        Examples
        --------
        >>> import featrace
        >>> X, y = [[x] for x in range(50)], [2 * x + 1 for x in range(50)]
        >>> featrace.select(X, y, names=["dose"]).predict({"dose": [100]}).round(6)
        array([201.])
        """
        from featrace.data.table.new_rows import encode

        rows = encode(self._race.dataset, X, self.features)
        return self._race.family.predict(self._model.fit, rows)

    def to_dict(self) -> dict[str, Any]:
        """The model and what it was chosen from, with the keys of `featrace race --json`."""
        from featrace.analysis.as_json import selection_json

        return selection_json(self._quick_record, self.method)

    def __repr__(self) -> str:
        return f"<Selection {self.method}: {self.features}, CV R² {self.cv_r2:.4f}>"


class Result(_Outcome):
    """A finished race.

    Attributes
    ----------
    winner : str
        The method that won.
    methods : dict
        A `Selection` for each method that could start, by name.
    family : str
        "linear" or "logistic".
    event : str or None
        Of a yes-or-no target, the value whose probability is modelled.
    notes : list of str
        What was dropped, filled, set aside or forced in, which folds were used, and what to check.

    Examples
    --------
    >>> import featrace
    >>> result = featrace.race(featrace.simulate("pair"))
    >>> result.winner
    'backward'
    >>> result.methods[result.winner].features
    ['sales', 'costs', 'rating', 'rivals']
    """

    def __init__(self, race: NamedRace) -> None:
        super().__init__(race)
        self.winner: str = race.verdict.winner
        self.methods = {name: Selection(race, name) for name in race.finals}

    def predict(self, X: Any) -> Floats:
        """Predict new rows by the winner's model. See `Selection.predict`."""
        return self.methods[self.winner].predict(X)

    def to_dict(self, *, honest: bool = True) -> dict[str, Any]:
        """The JSON of `featrace race --json`.

        Parameters
        ----------
        honest : bool, default True
            False skips the honest scores, which for a table repeat the race in every fold.

        Returns
        -------
        dict
        """
        from featrace.analysis.as_json import race_json

        return race_json(self._record if honest else self._quick_record)

    __repr__ = _Outcome.__str__
