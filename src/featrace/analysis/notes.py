"""What a reader must know about a result's input: what was dropped, pooled or dependent."""

from itertools import groupby

from featrace.analysis.fold_plans import FoldPlan
from featrace.analysis.named_race import NamedRace
from featrace.data.dataset import Dataset
from featrace.engine.rules import Judge
from featrace.messages import Joined, Message, in_quotes, listing

P_VALUE_WARNING = Message(
    "After selection, p-values are too small: the search chose them for being small."
)
MISSING_SIZES = Message(
    "The largest models are missing: they have more columns than the rows can determine."
)


def cannot_start(race: NamedRace) -> Message:
    return Message(
        "cannot start: {columns} columns are more than the training rows can determine",
        columns=race.dataset.X.shape[1],
    )


def notes(race: NamedRace) -> list[Message]:
    return input_notes(race.dataset, race.plan, race.judge)


def input_notes(dataset: Dataset, plan: FoldPlan, judge: Judge) -> list[Message]:
    found = preparation_notes(dataset)
    found += [
        Message(
            "Set aside {name}: {reason}",
            name=in_quotes(name),
            reason=str(reason).removesuffix(".") + ".",
        )
        for name, reason in dataset.set_aside.items()
    ]
    if folds := plan.describe():
        found.append(folds)
    if judge.family.pooled:
        found.append(
            Message(
                "Some fold has too few rows, or a constant target, for an R² of its own. "
                "So CV R² is the R² of all the folds' predictions, pooled."
            )
        )
    return (
        found + _exact_relations(dataset, judge) + [P_VALUE_WARNING] * (not judge.rule.ranks_models)
    )


def preparation_notes(dataset: Dataset) -> list[Message]:
    if not dataset.rows_dropped:
        return []
    worst_first = sorted(dataset.missing.items(), key=lambda empty: -empty[1])
    counts = [
        Joined([in_quotes(name), f"({count})"], "\u00a0") for name, count in worst_first if count
    ]
    note = Message(
        "Dropped {n} of {rows} rows as incomplete. Empty cells: {counts}.",
        n=dataset.rows_dropped,
        rows=dataset.rows_dropped + len(dataset.y),
        counts=listing(counts, most=12),
    )
    if 4 * (dataset.rows_dropped - dataset.missing.get(dataset.target, 0)) > len(dataset.y):
        note = Joined([note, Message("To keep more rows, leave out the emptiest features.")])
    return [note]


def _exact_relations(dataset: Dataset, judge: Judge) -> list[Message]:
    """Notes that name dependent columns, and the columns that give the target away."""
    names = [in_quotes(name) for name in dataset.column_names]
    dependencies, giveaways = judge.family.dependencies(), judge.family.giveaways()
    owners = [in_quotes(name) for name in dataset.owners]
    found = []
    for owner, grouped in groupby(dependencies, key=lambda group: owners[group[-1]]):
        groups = list(grouped)
        if len(groups) == 1:
            found.append(_dependency([names[column] for column in groups[0]]))
            continue
        sources = dict.fromkeys(owners[column] for group in groups for column in group)
        found.append(
            Message(
                "{n} levels of {name} follow exactly from {sources}, so they add nothing.",
                n=len(groups),
                name=owner,
                sources=listing([source for source in sources if source != owner], most=8),
            )
        )
    if giveaways:
        found.append(
            Message(
                "The target is fitted perfectly by {names}: check that it is not given away.",
                names=listing([names[column] for column in giveaways], most=8),
            )
        )
    return found


def _dependency(names: list[Message]) -> Message:
    *sources, name = names
    if not sources:
        return Message("{name} never varies, so it adds nothing.", name=name)
    return Message(
        "{name} follows exactly from {sources}, so it adds nothing beside them.",
        name=name,
        sources=listing(sources, most=8),
    )
