"""What the library returns. The view's code is imported only when something is shown."""

from functools import cached_property
from typing import Any

from featrace.analysis.honest import Honest, honest_scores
from featrace.analysis.named_race import NamedRace
from featrace.jobs import finish
from featrace.messages import InputError
from featrace.web_files import WEB


class _Outcome:
    def __init__(self, race: NamedRace) -> None:
        self._race = race

    @cached_property
    def _honest(self) -> Honest:
        return finish(honest_scores(self._race))

    @property
    def notes(self) -> list[str]:
        """What was dropped, set aside, shuffled or pooled, and which columns are dependent."""
        from featrace.analysis.notes import notes

        return [str(note) for note in notes(self._race)]

    def _repr_html_(self) -> str:
        from featrace.view.notebook import display

        return str(display(self._race, (WEB / "board.css").read_text(encoding="utf-8")))


class Selection(_Outcome):
    """Where one method ended."""

    def __init__(self, race: NamedRace, method: str) -> None:
        super().__init__(race)
        if not race.tracks[method]:
            from featrace.analysis.notes import cannot_start

            raise InputError(f"{method.capitalize()} {cannot_start(race)}.")
        self._last = race.tracks[method][-1]
        self.method = method
        self.features: list[str] = race.named(self._last.features)
        self.cv_r2: float = self._last.cv_r2
        self.models_scored: int = self._last.models_scored

    @cached_property
    def _record(self) -> dict[str, Any]:
        from featrace.analysis.record import method_record

        return method_record(self._race, self.method)

    @property
    def moves(self) -> list[dict[str, Any]]:
        return list(self._record["moves"])

    @property
    def intercept(self) -> float:
        return float(self._record["intercept"])

    @property
    def coefficients(self) -> dict[str, float]:
        """By column, in the table's own units, fitted to every row."""
        return dict(self._record["coefficients"])

    @property
    def honest_r2(self) -> float | None:
        """Nested CV R² or, for a simulated sample, R² on fresh rows. Computed on first use."""
        return self._honest.scores.get(self.method)

    def to_dict(self) -> dict[str, Any]:
        return dict(self._record)

    def __repr__(self) -> str:
        return f"<Selection {self.method}: {self.features}, CV R² {self.cv_r2:.4f}>"


class Result(_Outcome):
    """A finished race."""

    def __init__(self, race: NamedRace) -> None:
        super().__init__(race)
        self.winner: str = race.verdict.winner
        self.methods = {name: Selection(race, name) for name in race.finals}

    def to_dict(self, *, honest: bool = True) -> dict[str, Any]:
        """The JSON of `featrace race --json`. `honest=False` skips nested cross-validation."""
        from featrace.analysis.record import race_record

        return race_record(self._race, self._honest if honest else None)

    def __repr__(self) -> str:
        from featrace.view.terminal import Terminal

        return Terminal(100, colour=False).race(self._race, None)
