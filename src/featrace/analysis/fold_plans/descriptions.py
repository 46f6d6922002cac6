"""How rows were dealt into folds: in sentences, in a caption, and as scikit-learn code."""

import numpy as np

from featrace.analysis.fold_plans.dealer import Dealer
from featrace.messages import Joined, Message, in_quotes


def sentences(dealer: Dealer, count: int) -> Message:
    parts = [_how_dealt(dealer, count)]
    rows = np.arange(len(dealer.y))
    strata = dealer.strata(rows, count)
    if strata is None or dealer.classes is None:
        return parts[0]
    value = in_quotes(dealer.classes[dealer.rarer_class(rows)])
    if np.count_nonzero(strata) < count:
        parts.append(Message("{value} is too rare to be in every fold.", value=value))
    elif dealer.related is None:
        parts.append(Message("Each fold has about the same share of {value}.", value=value))
    else:
        parts.append(Message("Each fold has some rows with {value}.", value=value))
    return Joined(parts)


def _how_dealt(dealer: Dealer, count: int) -> Message:
    related = dealer.related
    if related is None and dealer.shuffle:
        return Message(
            "The rows are shuffled into {k} folds, with seed {seed}.", k=count, seed=dealer.seed
        )
    if related is None:
        return Message("The rows are dealt into {k} folds in their own order.", k=count)
    name = in_quotes(related.column or "")
    if related.kind == "time" and related.column is None:
        return Message("The {k} folds are consecutive stretches of time.", k=count)
    if related.kind == "time":
        return Message(
            "The {k} folds are consecutive stretches of time, by {name}.", k=count, name=name
        )
    units = int(related.codes.max()) + 1
    if related.kind == "copies":
        shared = Message(
            "Copies of a row share a fold: {n} different rows in {k} folds.", n=units, k=count
        )
    elif related.column is None:
        shared = Message(
            "Rows of one group share a fold: {n} groups in {k} folds.", n=units, k=count
        )
    else:
        shared = Message(
            "Rows with the same {name} share a fold: {n} groups in {k} folds.",
            name=name,
            n=units,
            k=count,
        )
    if not dealer.shuffle:
        return shared
    return Joined([shared, Message("They are shuffled with seed {seed}.", seed=dealer.seed)])


def label(dealer: Dealer) -> Message:
    related = dealer.related
    if related is None:
        return Message("shuffled") if dealer.shuffle else Message("in file order")
    if related.kind == "copies":
        return Message("copies share a fold")
    if related.column is None:
        return Message("folds by time") if related.kind == "time" else Message("folds by group")
    return Message("folds by {name}", name=related.column)


def code(dealer: Dealer, count: int) -> str:
    rows = np.arange(len(dealer.y))
    shuffle = f", shuffle=True, random_state={dealer.seed}" * dealer.shuffle
    plain = dealer.strata(rows, count) is None
    name = "KFold" if plain else "StratifiedKFold"
    if dealer.related is None:
        return f"from sklearn.model_selection import {name}\n\nfolds = {name}({count}{shuffle})"
    units = "np.bincount(groups)"
    if not plain:
        units = f"np.bincount(groups, y == {dealer.rarer_class(rows)}) > 0"
    return (
        f"from sklearn.model_selection import {name}\n\n"
        "# Related rows share a fold: their groups are split, and the rows follow.\n"
        f"units = {units}\n"
        "folds = [\n"
        "    [np.flatnonzero(np.isin(groups, part)) for part in split]\n"
        f"    for split in {name}({count}{shuffle}).split(units, units)\n"
        "]"
    )
