"""The rules of the race, written out again with one fit for each model and no engine code."""

import numpy as np


def cv_r2(X, y, columns, tests):
    scores = []
    for test in tests:
        train = np.array(sorted(set(range(len(y))) - set(test)))
        centred = X[:, columns] - X[train][:, columns].mean(axis=0)
        lengths = np.linalg.norm(centred[train], axis=0)
        scaled = centred / np.where(lengths > 1e-200, lengths, np.inf)
        slopes = np.linalg.lstsq(scaled[train], y[train] - y[train].mean(), rcond=1e-13)[0]
        errors = y[test] - y[train].mean() - scaled[test] @ slopes
        scores.append(1 - errors @ errors / (y[test].var() * len(test)))
    return float(np.mean(scores))


def search(method, score, features, threshold=0.005):
    """The features flipped in order, the final set, its score, and the models scored."""
    model = frozenset(range(features)) if method == "backward" else frozenset()
    held, flips, scored = {model}, [], 1
    while True:
        best, widest = None, -np.inf
        for feature in range(features):
            removing = feature in model
            if method == ("forward" if removing else "backward"):
                continue
            scored += 1
            change = score(model ^ {feature}) - score(model)
            margin = change + threshold if removing else change - threshold
            passes = margin >= -1e-10 if removing else margin > 1e-10
            if passes and model ^ {feature} not in held and margin > widest + 1e-10:
                best, widest = feature, margin
        if best is None:
            return flips, model, score(model), scored
        model ^= {best}
        held.add(model)
        flips.append(best)


def winner(endings):
    top = max(score for _, _, score, _ in endings.values())
    tied = [method for method, ending in endings.items() if ending[2] >= top - 0.005]
    return min(tied, key=lambda method: (len(endings[method][1]), endings[method][3]))
