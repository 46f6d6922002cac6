"""One worksheet, or its key: the two sides of a sheet of paper."""

from collections.abc import Sequence
from typing import NamedTuple

import htpy as h
from htpy import Node

from featrace.analysis.honest import Honest
from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import cannot_start
from featrace.engine.race import TIE_BAND
from featrace.lab import data_sets
from featrace.lab.scene import Scene
from featrace.lab.worksheet import Sheet
from featrace.messages import _, ngettext
from featrace.plain_text import shortened
from featrace.view.html.worksheet import answers
from featrace.view.html.worksheet.tracks import height, tracks
from featrace.view.text.names import label, method_name
from featrace.view.text.numbers import plain
from featrace.view.text.rules import chip_meaning, demand

TITLE_LETTERS = 70


class Heading(NamedTuple):
    """What the sheets of a set have in common."""

    question: str
    data_set: str
    rows: str  # what they are
    folds: str  # of a table; empty for simulated data
    noise: float
    numbered: bool
    language: str


def heading_of(scene: Scene) -> Heading:
    session, state, said = scene.session, scene.state, data_sets.describe(scene)
    title = data_sets.menu(session)[data_sets.chosen(session)]
    return Heading(
        shortened(said.question, TITLE_LETTERS),
        shortened(title, TITLE_LETTERS),
        said.rows,
        "" if state.simulated else said.draw,
        state.noise,
        state.copies > 1,
        state.lang,
    )


def origin(sheet: Sheet, heading: Heading) -> str:
    if not heading.folds:
        return _("sample {seed}", seed=sheet.draw)
    return _("resample {number}", number=sheet.draw) if sheet.draw else heading.folds


def setting(sheets: Sequence[Sheet], heading: Heading) -> list[str]:
    race, widths = sheets[0].race, sorted({len(sheet.race.dataset.names) for sheet in sheets})
    dataset, features = race.dataset, ngettext("{n} feature", "{n} features", widths[0])
    if widths[1:]:
        features = _("{least} to {most} features", least=widths[0], most=widths[-1])
    target = shortened(label(race, dataset.target), TITLE_LETTERS)
    parts = [
        heading.data_set,
        f"{len(dataset.y)} {heading.rows}",
        features,
        _("target: {name}", name=target),
    ]
    if dataset.classes:
        event = shortened(dataset.classes[1], TITLE_LETTERS)
        parts.append(_("logistic regression for “{event}”", event=event))
    if heading.noise != 1:
        parts.append(_("noise × {times}", times=plain(heading.noise)))
    return [*parts, _("{n} folds", n=len(race.folds.tests))]


def pages(sheet: Sheet, heading: Heading, key: bool, honest: Honest | None) -> Node:
    sides = _front(sheet, heading, key), _back(sheet, heading, key, honest)
    return h.article(class_=["sheet", {"key": key}])[(h.div(".side")[side] for side in sides)]


def _front(sheet: Sheet, heading: Heading, key: bool) -> Node:
    race, calls = sheet.race, answers.calls(sheet)
    rows = [
        [method_name(method), *([h.b[call.move], call.why] if key else ["", ""])]
        for method, call in calls.items()
    ]
    absent = [method_name(method) for method in race.tracks if method not in calls]
    return [
        _top(sheet, heading, key),
        h.h1[heading.question],
        h.p(".small")[" · ".join([*setting([sheet], heading), origin(sheet, heading)])],
        _question(
            1,
            _("The race is frozen at step {n}. What does each method do next?", n=sheet.step),
            2 * len(calls),
        ),
        h.p(".small")[" ".join(_how_to_read(race))],
        tracks(race, sheet.step, marked=key),
        (h.p(".small")[f"{name} {cannot_start(race)}."] for name in absent),
        _table([_("Method"), _("Its move, or “stop”"), _("Why? Give the number.")], rows, "calls"),
        _question(
            2,
            _("Invent two tables that would fool Forward: into taking too much, and too little."),
            4,
        ),
        _answer(answers.fooling_forward(), key, 3 * _room(race) - 1),
    ]


def _back(sheet: Sheet, heading: Heading, key: bool, honest: Honest | None) -> Node:
    race, scores = sheet.race, answers.final_scores(sheet.race)
    rows = [
        [
            method_name(method),
            scores[method],
            str(len(race.tracks[method]) - 1),
            *([str(len(look.features)), answers.work_sum(race, method)] if key else ["", ""]),
        ]
        for method, look in race.finals.items()
    ]
    titles = [_("Method"), answers.score_name(race), _("Moves"), _("Features"), _("Models scored")]
    counting = _(
        "A method scores its first model, and then every flip that it may make, each time it "
        "looks. Its last look finds no move."
    )
    return [
        _top(sheet, heading, key),
        _question(3, _("Here is the finish. Fill in the table."), 2 * len(rows)),
        tracks(race, race.steps),
        _table(titles, rows, "finish"),
        h.p(".small")[counting],
        _question(4, _("Who wins, and what decides it?"), 2),
        h.p(".small")[_how_to_win(race)],
        _answer(answers.winner(race), key, _room(race)),
        _question(
            5, _("Do the methods end on the same features? If not, explain with the numbers."), 2
        ),
        _answer(answers.same_features(race), key, _room(race)),
        _question(6, _("Would you expect the winner to score the same on new rows? Why?"), 2),
        _answer(answers.on_new_rows(race, honest), key, _room(race)),
    ]


def _top(sheet: Sheet, heading: Heading, key: bool) -> Node:
    """On both sides, since not every printer puts them on one sheet."""
    kind = _("Answer key") if key else _("Worksheet")
    return h.header[
        h.p[_("Feature Selection Race"), " · ", h.b[kind, f" {sheet.number}" * heading.numbered]],
        None if key else h.p(".signature")[_("Name:")],
    ]


def _how_to_read(race: NamedRace) -> list[str]:
    sentences = [
        _("A tick marks a feature that is in the model. To flip one is to add or remove it."),
        chip_meaning(race.judge),
        _("Brackets mark a flip that the method may not make."),
        _("The rule: {demand}.", demand=demand(race.judge)),
    ]
    if race.rule.removes_first:
        sentences.append(_("Stepwise removes first, whenever it can."))
    elif race.rule.charges_for_a_place:
        margins = _(
            "Stepwise takes the widest margin: an addition's number minus {t}, or a removal's "
            "number plus {t}.",
            t=plain(race.judge.threshold),
        )
        sentences.append(margins)
    return sentences


def _how_to_win(race: NamedRace) -> str:
    if not race.rule.names_winner:
        first = _("The highest CV R² wins, and those within {band} of it tie.", band=TIE_BAND)
    elif race.rule.higher_is_better:
        first = _("The highest {rule} wins.", rule=answers.score_name(race))
    else:
        first = _("The lowest {rule} wins.", rule=answers.score_name(race))
    ties = _("A tie goes to the fewest features, then the fewest models scored, then the first.")
    return f"{first} {ties}"


def _question(number: int, text: str, marks: int) -> Node:
    return h.h2[h.span[f"{number}. {text}"], h.small[ngettext("{n} mark", "{n} marks", marks)]]


def _room(race: NamedRace) -> int:
    """The ruled lines that each answer can have, if a side is to fit a page of Letter paper."""
    return 3 if height(race) <= 8 else 2 if height(race) <= 16 else 1


def _answer(text: str, key: bool, lines: int) -> Node:
    return h.p(".answer")[text] if key else h.div(".lines")[(h.hr for _line in range(lines))]


def _table(titles: list[str], rows: Sequence[Sequence[Node]], kind: str) -> Node:
    return h.table(class_=["to-fill", kind])[
        h.thead[h.tr[(h.th(scope="col")[title] for title in titles)]],
        h.tbody[
            (h.tr[h.th(scope="row")[first], (h.td[cell] for cell in rest)] for first, *rest in rows)
        ],
    ]
