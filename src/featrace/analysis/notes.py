"""What a reader must know about a result's input: what was dropped, pooled or dependent."""

from collections.abc import Collection
from itertools import groupby

from featrace.analysis.named_race import NamedRace, Problem
from featrace.data.dataset import Dataset
from featrace.engine.rules import Judge
from featrace.messages import Counted, Message, in_quotes, listing

P_VALUE_WARNING = Message(
    "After selection, p-values are too small: the search chose them for being small."
)
SEPARATED = Message(
    "Together, the chosen features separate the two classes completely. So the coefficients have "
    "no finite estimates, and the fit to these rows says little: trust the held-out scores."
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
    return input_notes(race.problem, race.judge)


def input_notes(problem: Problem, judge: Judge) -> list[Message]:
    dataset, plan, terms = problem
    found = list(dataset.notes)
    if dataset.classes:
        found.append(event_note(dataset.target, dataset.classes))
    if terms.keep:
        forced = [in_quotes(name) for name in dataset.names if name in terms.keep]
        found.append(Message("Forced into every model: {names}.", names=listing(forced, most=12)))
    if dataset.truth is None or plan.shuffled is not False:  # a sample's own folds need no word
        found.append(plan.describe())
    if judge.family.pooled:
        found.append(
            Message(
                "Some fold has too few rows, or a constant target, for an R² of its own. "
                "So CV R² is the R² of all the folds' predictions, pooled."
            )
        )
    found += _dependencies(dataset, judge) + _giveaways(dataset, judge)
    return found + [P_VALUE_WARNING] * (not judge.rule.ranks_models)


def event_note(target: str, classes: tuple[str, str]) -> Message:
    other, event = map(in_quotes, classes)
    return Message(
        "Logistic regression gives the probability that {target} is {event}, not {other}.",
        target=in_quotes(target),
        event=event,
        other=other,
    )


def _giveaways(dataset: Dataset, judge: Judge) -> list[Message]:
    columns = judge.family.giveaways()
    if not columns:
        return []
    if dataset.classes is None:
        names = dataset.column_names
        return [
            Message(
                "The target is fitted perfectly by {names}: check that it is not given away.",
                names=listing([in_quotes(names[column]) for column in columns], most=8),
            )
        ]
    owners = dataset.owners
    features = dict.fromkeys(in_quotes(owners[column]) for column in columns)
    return [
        Counted(
            "{names} separates the two classes on its own. That is often a leak: check that it "
            "is known before the target is.",
            "{names} each separate the two classes on their own. That is often a leak: check "
            "that they are known before the target is.",
            len(features),
            names=listing(features, most=8),
        )
    ]


def runaway_note(columns: Collection[str]) -> Message:
    return Counted(
        "Some rows' class is predicted perfectly, so the coefficient of {names} has no finite "
        "estimate.",
        "Some rows' class is predicted perfectly, so the coefficients of {names} have no finite "
        "estimates.",
        len(columns),
        names=listing(map(in_quotes, columns), most=8),
    )


def _dependencies(dataset: Dataset, judge: Judge) -> list[Message]:
    """Notes that name dependent columns."""
    if not (dependencies := judge.family.dependencies()):
        return []
    names = [in_quotes(name) for name in dataset.column_names]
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
