"""Results as text for a terminal."""

import textwrap
from collections.abc import Sequence
from typing import Any
from unicodedata import combining, east_asian_width

from featrace.analysis.honest import Honest
from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import cannot_start
from featrace.messages import _, ngettext
from featrace.plain_text import printable
from featrace.view.text import moves, verdict
from featrace.view.text.coefficients import baseline_note, coefficient_table
from featrace.view.text.names import method_name
from featrace.view.text.numbers import fixed, plain
from featrace.view.text.rules import demand

_COLOURS = {"forward": "1;34", "backward": "1;31", "stepwise": "1;32", "bold": "1", "dim": "2"}


class Terminal:
    def __init__(self, width: int, *, colour: bool) -> None:
        self.width, self.colour = max(width, 40), colour

    def paint(self, text: str, style: str) -> str:
        known = self.colour and style in _COLOURS
        return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if known else text

    def paragraph(self, text: str, indent: int = 0) -> str:
        lines = textwrap.wrap(printable(text), self.width - indent, break_on_hyphens=False)
        return ("\n" + " " * indent).join(lines)

    def table(
        self, titles: Sequence[str], rows: Sequence[Sequence[str]], styles: Sequence[str] = ()
    ) -> str:
        """Columns of text, of which the last wraps. `styles` colour each row's first cell."""
        cells = [[printable(text) for text in row] for row in (titles, *rows)]
        widths = [max(map(_width, column)) + 2 for column in zip(*cells, strict=True)][:-1]
        lines = []
        for place, row in enumerate(cells):
            first, *rest = (t + " " * (w - _width(t)) for t, w in zip(row, widths, strict=False))
            indent = min(sum(widths), self.width - 20)
            line = "".join(rest) + self.paragraph(row[-1], indent)
            if place == 0:
                lines.append(self.paint(first + line, "dim"))
            else:
                lines.append(self.paint(first, styles[place - 1] if styles else "") + line)
        return "\n".join(line.rstrip() for line in lines)

    def race(self, race: NamedRace, honest: Honest | None) -> str:
        dataset = race.dataset
        heading = f"{self.heading(dataset.target, dataset.names, len(dataset.y))}"
        heading += f" · {demand(race.judge)}"
        story = f"{verdict.decision(race)} {verdict.disagreement(race)}"
        if race.truth is None:
            story = " ".join([story, *verdict.cautions(race, honest)])
        headline = verdict.headline(race)
        ending = self.paragraph(f"{headline} {story}").replace(
            headline, self.paint(headline, "bold"), 1
        )
        blocks = [self.paragraph(heading), self._paths(race), self._standings(race, honest)]
        if race.truth is None:
            blocks.append(self._coefficients(race))
        else:
            checks = [
                [method_name(method), verdict.truth_check(race, look.features)]
                for method, look in race.finals.items()
            ]
            blocks.append(self.table([_("Method"), _("Found the truth?")], checks, [*race.finals]))
        return "\n\n".join([*blocks, ending])

    def subsets(self, record: dict[str, Any], rule: str) -> str:
        top = record["best_size"]
        rows = [
            [
                f"{best['size']}{' ★' * (best['size'] == top)}",
                fixed(best["value"], 4),
                ", ".join(best["features"]),
            ]
            for best in record["best"]
        ]
        return self._titled(record, self.table([_("Size"), rule, _("Features")], rows))

    def lasso(self, record: dict[str, Any]) -> str:
        rows = [
            [_("Order of entry"), ", ".join(record["entry_order"]) or "–"],
            [_("Features"), ", ".join(record["features"]) or "–"],
            [_("Penalty"), plain(record["alpha"], 6)],
            [_("CV R²"), fixed(record["cv_r2"], 4)],
        ]
        return self._titled(record, self.table([_("The lasso"), ""], rows))

    @staticmethod
    def heading(target: str, names: Sequence[str], rows: int) -> str:
        size = ngettext("{n} feature", "{n} features", len(names))
        return (
            f"{_('Target: {name}', name=target)} · {size} · {ngettext('{n} row', '{n} rows', rows)}"
        )

    def _titled(self, record: dict[str, Any], body: str) -> str:
        heading = self.heading(
            record["target"], record.get("candidates", record["features"]), record["rows_used"]
        )
        return f"{self.paragraph(heading)}\n\n{body}"

    def _paths(self, race: NamedRace) -> str:
        """A path runs on in one paragraph, unless the names are long: then a move has a line."""
        long = any(len(name) > 16 or " " in name for name in race.dataset.names)
        rows, styles = [], []
        for method, looks in race.tracks.items():
            stages = moves.path(race, method, len(looks)) if looks else []
            lines = [" ".join(stage).strip() for stage in stages] or [str(cannot_start(race))]
            for place, line in enumerate(lines if long else [" → ".join(lines)]):
                rows.append(["" if place else method_name(method), line])
                styles.append(method)
        return self.table([_("Method"), _("Path")], rows, styles)

    def _standings(self, race: NamedRace, honest: Honest | None) -> str:
        titles = [_("Method"), _("CV R²"), _("Models scored"), _("Features")]
        if honest:
            titles.insert(2, _("Nested CV R²") if race.truth is None else _("R² on new rows"))
        rows = []
        for method, look in race.finals.items():
            name = method_name(method) + " ★" * (method == race.verdict.winner)
            features = f"{len(look.features)} · {', '.join(race.named(look.features))}"
            rows.append([name, fixed(look.cv_r2, 4), str(look.models_scored), features.strip(" ·")])
            if honest:
                rows[-1].insert(
                    2, fixed(honest.scores[method], 4) if method in honest.scores else "–"
                )
        return self.table(titles, rows, [*race.finals])

    def _coefficients(self, race: NamedRace) -> str:
        rows = coefficient_table(race)
        table = self.table([_("Coefficient"), *map(method_name, race.finals)], rows)
        return f"{table}\n{self.paragraph(baseline_note(race))}".rstrip()


def _width(text: str) -> int:
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)
