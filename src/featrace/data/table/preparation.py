"""From a table and the user's choices to the numeric columns that race."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from featrace.data.dataset import Dataset
from featrace.data.table.cells import shown
from featrace.data.table.choices import Choices, checked
from featrace.data.table.column_kinds import classify
from featrace.data.table.columns import Column, Table
from featrace.data.table.copied_rows import copied_rows
from featrace.data.table.design_matrix import Feature, design_matrix, is_constant
from featrace.data.table.levels import MOST_LEVELS
from featrace.data.table.limits import check_features
from featrace.data.table.names import quoted_list
from featrace.data.table.related_rows import related_by_column
from featrace.data.table.row_selection import select_rows
from featrace.data.table.target import target_numbers, with_classes
from featrace.jobs import Job, portion
from featrace.messages import InputError, Joined, Message, in_quotes, listing

_FOR_FOLDS = Message("It decides which rows share a fold.")
_CONSTANT = Message("It has the same value in every row that is used.")


def prepare_dataset(table: Table, choices: Choices) -> Job[Dataset]:
    choices = checked(choices, table.names)
    columns = yield from portion(_as_chosen(table.columns, choices), 0, 0.2)
    target = columns[table.names.index(choices.target)]
    y, labels = target_numbers(target)
    others = [c for c in columns if c is not target and c.name not in choices.exclude]
    set_aside = {c.name: c.reason for c in others if c.reason and _stays_aside(c, choices)}
    used = [column for column in others if column.name not in set_aside]
    check_features(len(used), table.limits)
    features = _features(used, choices)
    rows = yield from portion(select_rows(features, y, table.row_numbers, choices), 0.2, 0.3)
    yield 0.3
    kept = rows.kept if len(rows.kept) < table.rows else slice(None)
    for name in [name for name, feature in features.items() if is_constant(feature, kept)]:
        if name in choices.keep:
            raise _no_feature(name, _CONSTANT)
        set_aside[name] = _CONSTANT
        del features[name]
    _check_some_feature(features, set_aside)
    yield 0.3
    y, classes = with_classes(y[kept], labels, target.name, choices.family)
    yield 0.3
    design = yield from portion(design_matrix(features, kept, len(y), table.limits), 0.3, 0.7)
    related = yield from portion(related_by_column(columns, choices, kept), 0.7, 0.9)
    if related is None and not choices.shuffle:
        related = yield from portion(copied_rows(design.X, y), 0.9, 1)
    excluded = tuple(name for name in table.names if name in choices.exclude)
    raced = [column for column in columns if column is target or column.name in features]
    notes = [
        *table.notes,
        *_cell_notes(raced, target),
        *rows.notes,
        *_unused_notes(set_aside, excluded),
    ]
    if labels and not classes and labels[0] != labels[1]:
        notes.append(_as_zero_and_one(target.name, labels))
    return Dataset(
        X=design.X,
        y=y,
        names=tuple(features),
        target=target.name,
        levels=design.levels,
        filled=design.filled,
        classes=classes,
        related=related,
        keep=tuple(name for name in features if name in choices.keep),
        source=table.source,
        notes=tuple(notes),
        set_aside=set_aside,
        excluded=excluded,
        missing=rows.missing,
        rows_dropped=rows.dropped,
        kept_rows=None if isinstance(kept, slice) else kept,
        given_rows=table.row_numbers,
        given_columns=tuple(name for name in table.names if name != target.name),
        formats={column.name: column.format for column in raced},
    )


def _as_chosen(columns: Sequence[Column], choices: Choices) -> Job[list[Column]]:
    chosen = []
    for column in columns:
        as_is, na = column.name in choices.as_is, choices.missing_values(column.name)
        if as_is or na:
            column = yield from portion(classify(column.raw, as_is, na), 0, 0)
        if column.name in (choices.group, choices.time) and column.name not in choices.wanted:
            column = replace(column, kind="aside", reason=_FOR_FOLDS)
        chosen.append(column)
    return chosen


def _stays_aside(column: Column, choices: Choices) -> bool:
    return column.kind == "aside" and column.name not in choices.wanted


def _features(columns: Sequence[Column], choices: Choices) -> dict[str, Feature]:
    faulty = [c for c in columns if c.kind == "faulty" and c.name not in choices.categories]
    features = {c.name: _feature(c, choices) for c in columns if c not in faulty}
    if not faulty:
        return features
    first, *others = faulty
    sentences = [first.reason]
    if first.can_be_category and 2 * first.levels <= first.rows - first.missing:
        sentences.append(Message("If its values are labels, treat it as a category."))
    if others:
        names = quoted_list([column.name for column in others])
        sentences.append(Message("There are such cells in {names} too.", names=names))
    raise InputError(Joined(sentences))


def _feature(column: Column, choices: Choices) -> Feature:
    if column.name in choices.categories:
        if column.can_be_category and (levels := column.as_levels()):
            return levels
        raise InputError(
            Message(
                'Column "{name}" cannot be a category, which needs 2 to {limit} different values, '
                "some of them repeated. Leave the column as it is, or leave it out.",
                name=shown(column.name),
                limit=MOST_LEVELS,
            )
        )
    if column.kind == "aside" and not column.can_return:
        raise _no_feature(column.name, column.reason)
    if column.text and (column.kind == "category" or column.can_be_category):
        return column.text
    return column.as_numbers()


def _no_feature(name: str, reason: Message | None) -> InputError:
    return InputError(
        Message(
            'Column "{name}" cannot be a feature. {reason} Leave it out.',
            name=shown(name),
            reason=reason,
        )
    )


def _check_some_feature(features: Mapping[str, Feature], set_aside: Mapping[str, Message]) -> None:
    if features:
        return
    if not set_aside:
        raise InputError(Message("No column is left to be a feature. Use one besides the target."))
    reasons = [Joined([f'"{shown(name)}":', reason]) for name, reason in set_aside.items()]
    raise InputError(
        Message(
            "No column is left to be a feature. Add one, or bring back one that was set aside. "
            "{reasons}",
            reasons=Joined(reasons[:5]),
        )
    )


def _cell_notes(columns: Sequence[Column], target: Column) -> list[Message]:
    notes: list[Message] = []
    for column in columns:
        if words := column.format.missing_words:
            notes.append(
                Message(
                    "In {name}, {values} is read as missing, as you chose.",
                    name=in_quotes(column.name),
                    values=" / ".join(map(shown, sorted(words))),
                )
            )
        # As the target, numbers are amounts even if zeros pad them.
        if column.note and not (column is target and column.text and column.values is not None):
            notes.append(column.note)
    return notes


def _unused_notes(set_aside: Mapping[str, Message], excluded: Sequence[str]) -> list[Message]:
    notes = [
        Message("Set aside {name}: {reason}", name=in_quotes(name), reason=reason)
        for name, reason in set_aside.items()
    ]
    if excluded:
        notes.append(Message("Left out: {names}.", names=listing(map(in_quotes, excluded), 12)))
    return notes


def _as_zero_and_one(name: str, labels: tuple[str, str]) -> Message:
    other, event = map(in_quotes, labels)
    return Message(
        "In {name}, {event} counts as 1 and {other} as 0.",
        name=in_quotes(name),
        event=event,
        other=other,
    )
