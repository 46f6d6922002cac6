"""The controls for what a user can choose about a table and its columns."""

from collections.abc import Mapping
from zlib import crc32

import htpy as h
from htpy import Node

from featrace.data.table import Column, Question
from featrace.lab.choices import READING, last
from featrace.lab.drafts import Draft
from featrace.lab.table_file import ChosenTable
from featrace.messages import _, ngettext
from featrace.plain_text import shortened
from featrace.view.html.controls import options
from featrace.view.html.widgets import button, disclosure, grid, hint

PREVIEW_LETTERS = 24
MOST_BUTTONS = 3  # a question with more answers has a menu


def target(draft: Draft) -> Node:
    names = {str(place): name for place, name in enumerate(draft.table.names)}
    if draft.target is None:
        return None
    return _menu(_("Target"), "choose", "target", names, str(draft.table.names.index(draft.target)))


def sheet(draft: Draft) -> Node:
    table = draft.table
    if not set(table.sheets) - {table.sheet}:
        return None
    return _menu(_("Sheet"), "reread", "sheet", {name: name for name in table.sheets}, table.sheet)


def ways(question: Question, draft: Draft | None = None) -> Node:
    """The answers to one of the reader's questions. Beside a table they are only offers."""
    answers = []
    for label, keyword, value in question.ways:
        option = keyword.replace("_", "-")
        if option == "as-is" and draft:
            value = f"{draft.table.names.index(value)}:1"
        answers.append((str(label), "reread" if option in READING else "choose", option, value))
    if answers[MOST_BUTTONS:]:
        titles = {"": _("Read it as…")} | {value: text for text, _a, _o, value in answers}
        _text, action, option, _value = answers[0]
        menu = h.select(
            id=f"answer-{option}", data_action=action, data_key=option, aria_label=titles[""]
        )
        return menu[options(titles, "")]
    return [
        button(
            text,
            action,
            f"{option}:{value}",
            "quiet" if draft else "",
            key=f"answer-{crc32(f'{option}{value}{draft is None}'.encode())}",
        )
        for text, action, option, value in answers
    ]


def other_readings(source: ChosenTable) -> Node:
    """A way back from each choice that may be why a file cannot be read."""
    titles = {
        "sheet": _("Read the first sheet"),
        "decimal": _("Forget the decimal mark"),
        "encoding": _("Forget the encoding"),
        "hidden-rows": _("Ask again about the hidden rows"),
    }
    return [button(titles[one], "reread", f"{one}:") for one in READING if last(source.chosen, one)]


def more(draft: Draft, *, reading: bool) -> Node:
    """While this is open, the style sheet also shows each column's rarer choices."""

    def menu(title: str, option: str, titles: Mapping[str, str]) -> Node:
        action, chosen = "reread" if option in READING else "choose", last(draft.chosen, option)
        choices = {"": _("automatic"), **({chosen: chosen} if chosen else {}), **titles}
        return _menu(title, action, option, choices, chosen or "")

    table = draft.table
    menus = [
        _folds(draft),
        menu(_("Rows with empty cells"), "missing", {"keep": _("keep"), "drop": _("drop")}),
    ]
    if draft.target and table.columns[table.names.index(draft.target)].levels == 2:
        families = {"logistic": _("logistic regression"), "linear": _("linear regression")}
        menus.append(menu(_("Model"), "family", families))
    if reading:
        marks = {".": _("point: 1.5"), ",": _("comma: 1,5")}
        menus.append(menu(_("Decimal mark"), "decimal", marks))
    if reading and last(draft.chosen, "encoding"):  # a note offers it where the text is in doubt
        menus.append(menu(_("Encoding"), "encoding", {}))
    if reading and last(draft.chosen, "hidden-rows"):
        menus.append(menu(_("Hidden rows"), "hidden-rows", {"skip": _("skip"), "use": _("use")}))
    return disclosure(
        "more-choices",
        _("More choices"),
        h.div(".menus")[menus],
        hint(
            _("Below, you can name values that mean “missing”, with a semicolon between them."),
            _("“As it is” takes a column's cells at face value."),
        ),
    )


def _folds(draft: Draft) -> Node:
    titles = {"": _("automatic"), "shuffle": _("shuffle rows"), "no-shuffle": _("in file order")}
    chosen = next((kind for kind in titles if draft.has(kind)), "")
    for place, column in enumerate(draft.table.columns):
        name = shortened(column.name, PREVIEW_LETTERS)
        kinds = (
            ("group", column.can_be_group, _("keep each {name} together", name=name)),
            ("time", column.can_be_time, _("in stretches of {name}", name=name)),
        )
        for kind, possible, title in kinds:
            if draft.has(kind, column.name):
                chosen = f"{kind}:{place}"
            if chosen == f"{kind}:{place}" or (possible and column.name != draft.target):
                titles[f"{kind}:{place}"] = title
    in_kinds = dict(sorted(titles.items(), key=lambda item: "gt".find(item[0][:1] or "-")))
    return _menu(_("Rows into folds"), "choose", "folds", in_kinds, chosen)


def columns(draft: Draft, meanings: Mapping[str, str]) -> Node:
    titles = [_("Column"), _("Use"), _("Read as"), _("First cells")]
    lines = [
        [
            [column.name, h.small[_(meanings[column.name])] if column.name in meanings else None],
            h.b[_("target")] if column.name == draft.target else _use(draft, place, column),
            [h.span[_kind(column)], _reading(draft, place, column)],
            h.span(".hint")[" | ".join(shortened(c, PREVIEW_LETTERS) for c in column.preview)],
        ]
        for place, column in enumerate(draft.table.columns)
    ]
    return grid(_("Columns"), titles, lines, "wordy columns")


def _use(draft: Draft, place: int, column: Column) -> Node:
    uses = {"in": _("feature"), "keep": _("force in"), "out": _("leave out")}
    use = draft.use(column)
    return h.select(
        id=f"use-{place}",
        data_action="choose",
        data_key=f"use:{place}",
        aria_label=_("Use of {name}", name=column.name),
        disabled=use == "out" and column.kind == "aside" and not column.can_return,
    )[options(uses, use)]


def _kind(column: Column) -> str:
    if column.kind == "number":
        kind = _("numbers")
    elif column.kind == "category":
        kind = _("a category of {n} levels", n=column.levels)
    else:
        kind = str(column.reason)
    empty = ngettext("{n} empty cell", "{n} empty cells", column.missing)
    return f"{kind} ({empty})" if column.missing else kind


def _reading(draft: Draft, place: int, column: Column) -> Node:
    """A choice is in sight once it is made, or where the column calls for it."""
    name, codes = column.name, draft.missing_codes(column.name)

    def tick(option: str, text: str, label: str, rare: bool) -> Node:
        ticked = draft.has(option, name)
        box = h.input(
            id=f"{option}-{place}",
            type="checkbox",
            checked=ticked,
            data_action="choose",
            data_key=f"{option}:{place}",
            aria_label=label,
        )
        return h.label(class_=["check", {"rare": rare and not ticked}])[box, text]

    category: Node = None
    could = column.can_be_category and column.kind in ("number", "faulty")
    if name != draft.target and (could or draft.has("category", name)):
        label = _("Treat {name} as a category", name=name)
        rare = column.kind == "number" and column.levels > 12
        category = tick("category", _("as a category"), label, rare)
    code = h.input(
        id=f"na-{place}",
        value="; ".join(codes),
        size=6,
        data_action="choose",
        data_key=f"na:{place}",
        aria_label=_("Values that mean missing in {name}", name=name),
    )
    return [
        category,
        tick("as-is", _("as it is"), _("Take {name} as it is", name=name), rare=True),
        h.label(class_=["check", {"rare": not codes}])[_("missing:"), code],
    ]


def _menu(title: str, action: str, option: str, titles: Mapping[str, str], chosen: str) -> Node:
    name = f"choose-{option}"
    menu = h.select(id=name, data_action=action, data_key=option)[options(dict(titles), chosen)]
    return h.span(".check")[h.label(for_=name)[title], menu]
