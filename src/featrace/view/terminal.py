"""Results as text: first the answer, then how far to trust it, and the detail on request."""

from __future__ import annotations

from typing import TYPE_CHECKING

from featrace.analysis.coefficients import FinalModel
from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import cannot_start
from featrace.analysis.record import RaceRecord
from featrace.analysis.stability import Survey
from featrace.messages import _
from featrace.view.text import comparison, methods, moves, stability, verdict
from featrace.view.text.coefficients import model_title, term_notes, term_table
from featrace.view.text.layout import Layout, blocks, lines
from featrace.view.text.names import method_name
from featrace.view.text.numbers import fixed
from featrace.view.text.rules import demand
from featrace.view.text.standings import standings_table, story
from featrace.view.text.tables import TextTable

if TYPE_CHECKING:
    from featrace.analysis.subsets_and_lasso import LassoRecord, SubsetsRecord


class Terminal(Layout):
    def race(self, record: RaceRecord, *, detail: bool = False) -> str:
        """A simulated sample's answer is the paths and the truth; a table's is the model."""
        race, models = record.race, record.bootstrapped
        simulated = race.truth is not None
        parts = [
            self._facts(record) if detail else self._heading(race),
            self._story(record),
        ]
        if detail or simulated or len(models) > 1:
            parts.append(self.table(standings_table(race), [*race.finals]))
        if detail or not simulated:
            parts += [self._model(race, model) for model in (models if detail else models[:1])]
        parts.append(self._honest(record, explained=detail))
        if record.survey and detail:
            parts += self._stability(record.survey, race.verdict.winner)
        elif record.survey:
            parts.append(self._steadiness(record.survey, race.verdict.winner, pairs=1))
        if detail or simulated:
            parts.append(self._paths(race))
        if detail:
            parts.append(self.paragraph(methods.methods_paragraph(record)))
        return blocks(parts)

    def stability(self, record: RaceRecord) -> str:
        race, survey = record.race, record.survey
        assert survey is not None
        heading = self._heading(race)
        found = self._stability(survey, race.verdict.winner)
        return blocks([heading, *found, self._model(race, record.bootstrapped[0])])

    def subsets(self, record: SubsetsRecord) -> str:
        from featrace.view.text import sizes

        names, rule = record.problem.dataset.names, record.judge.rule
        table = sizes.size_table(names, record.sizes)
        choices = [*sizes.size_choices(record.sizes), sizes.how_chosen(record.sizes, rule)]
        detours = sizes.detour_table(names, record.sizes, rule.name)
        return blocks(
            [
                self.paragraph(methods.heading(record.problem)),
                self.paragraph(sizes.best_model(record)),
                lines(self.table(table), self.paragraph(*choices)),
                lines(
                    self.paragraph(sizes.detour_summary(record.sizes)),
                    self.table(detours) if detours.rows else "",
                ),
            ]
        )

    def lasso(self, record: LassoRecord) -> str:
        from featrace.view.text import lasso

        return blocks(
            [
                self.paragraph(methods.heading(record.problem)),
                lines(self.table(lasso.choice_table(record)), self.paragraph(lasso.choice_note())),
                self.paragraph(lasso.entry_order(record)),
            ]
        )

    def _heading(self, race: NamedRace) -> str:
        rule = _("Rule: {demand}", demand=demand(race.judge))
        return lines(self.paragraph(methods.heading(race.problem)), self.paragraph(rule))

    def _facts(self, record: RaceRecord) -> str:
        return self.table(TextTable(["", ""], methods.facts(record)))

    def _story(self, record: RaceRecord) -> str:
        headline = verdict.headline(record.race)
        text = self.paragraph(*story(record))
        return text.replace(headline, self.paint(headline, "bold"), 1)

    def _model(self, race: NamedRace, model: FinalModel) -> str:
        title = self.paint(self.paragraph(model_title(model)), "bold")
        table = self.table(term_table(race, model))
        return lines(title, table, self.paragraph(*term_notes(race, model)))

    def _honest(self, record: RaceRecord, *, explained: bool) -> str:
        race, found = record.race, record.comparison
        if found is None:
            own = fixed(race.finals[race.verdict.winner].cv_r2)
            flattery = _("The model's own CV R² is {score}, which may flatter it.", score=own)
            return self.paragraph(flattery) if race.truth is None else ""
        return lines(
            self.paragraph(comparison.honest_explanation(race)) if explained else "",
            self.table(comparison.honest_table(race, found), [*found.entries])
            if found.entries
            else "",
            self.paragraph(*comparison.worth_it(race, found)),
        )

    def _steadiness(self, survey: Survey, method: str, pairs: int | None = None) -> str:
        stand_ins = stability.stand_in_sentences(survey, method)[:pairs]
        return self.paragraph(stability.steadiness(survey, method), *stand_ins)

    def _stability(self, survey: Survey, method: str) -> list[str]:
        found = self._steadiness(survey, method)
        if method not in survey.tallies:
            return [found]
        how = stability.resampling_explanation(survey.race), stability.inclusion_note()
        return [
            found,
            lines(self.table(stability.inclusion_table(survey)), self.paragraph(*how)),
            self.table(stability.commonest_table(survey, method)),
        ]

    def _paths(self, race: NamedRace) -> str:
        """A path runs on in one paragraph, unless the names are long: then a move has a line."""
        long = any(len(name) > 16 or " " in name for name in race.dataset.names)
        rows, styles = [], []
        for method, looks in race.tracks.items():
            stages = moves.path(race, method, len(looks)) if looks else []
            steps = [" ".join(stage).strip() for stage in stages] or [str(cannot_start(race))]
            for place, line in enumerate(steps if long else [" → ".join(steps)]):
                rows.append(["" if place else method_name(method), line])
                styles.append(method)
        return self.table(TextTable([_("Method"), _("Path")], rows), styles)
