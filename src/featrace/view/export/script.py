"""A script that reproduces a race's scores with scikit-learn, from the exported rows."""

from zlib import crc32

import numpy as np

from featrace.analysis.named_race import NamedRace
from featrace.jobs import Job
from featrace.view.export.csv_text import cell, titles
from featrace.view.export.script_text import EARLIEST, FAMILIES, SCRIPT


def check_script(race: NamedRace, rows_file: str) -> Job[str]:
    """Names enter the code only through repr, so they stay text."""
    dataset, family = race.dataset, FAMILIES[race.family.name]
    tolerances = [race.family.dependence_tolerance(look.features) for look in race.finals.values()]
    tolerance = max(filter(None, tolerances), default=0.0)
    dependent = tolerance > 0
    order = dataset.precedence if dependent else range(len(dataset.names))
    models = "".join(
        f"    {method!r}: {[cell(dataset.names[f]) for f in order if f in look.features]!r},"
        f"  # scored {look.cv_r2:.6f}\n"
        for method, look in race.finals.items()
    )
    used = race.named(frozenset().union(*(look.features for look in race.finals.values())))
    header = titles(dataset)
    target = f"table[{header[-1]!r}]"
    if dataset.classes:
        target = f"({target} == {cell(dataset.classes[1])!r})"
    metric = family.metric
    if race.family.pooled:
        score = f"{metric}(*map(np.concatenate, zip(*held_out)))"
    else:
        score = f"np.mean([{metric}(*fold) for fold in held_out])"
    earliest = EARLIEST.format(tolerance=tolerance, kept=family.kept) if dependent else ""
    return SCRIPT.format(
        file=rows_file,
        models=models,
        levels={cell(n): [*map(cell, dataset.levels[n][1:])] for n in used if n in dataset.levels},
        filled={cell(name): float(dataset.filled[name]) for name in used if name in dataset.filled},
        checksum=(yield from _checksum(race, used)),
        target=f"{target}.astype(float)",
        groups=f"table[{header[0]!r}].astype(int)" if dataset.related else "np.arange(len(y))",
        folds=race.plan.as_code(),
        helpers=(family.definitions + earliest).rstrip(),
        scaler="Earliest" if dependent else "StandardScaler",
        score=score,
        **family._asdict(),
    )


def _checksum(race: NamedRace, used: list[str]) -> Job[int]:
    dataset, spans = race.dataset, race.family.spans
    groups = dataset.related.codes if dataset.related else np.arange(len(dataset.y))
    features = [dataset.names.index(name) for name in sorted(used, key=cell)]
    columns = [dataset.y, groups, *(dataset.X[:, c] for f in features for c in spans[f])]
    checksum = 0
    for done, column in enumerate(columns):
        checksum = crc32((column + 0.0).astype("<f8").tobytes(), checksum)  # + 0.0: no -0.0
        yield done / len(columns)
    return checksum
