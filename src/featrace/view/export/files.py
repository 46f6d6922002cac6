"""What a user takes away: the rows and the result as CSV or JSON, and a script that checks them."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from featrace.analysis.as_json import honest_key, race_json
from featrace.analysis.named_race import NamedRace, Problem
from featrace.analysis.record import RaceRecord
from featrace.data.simulated.samples import Sample
from featrace.jobs import Job
from featrace.view.export.csv_text import as_csv, block_rows, cell, rows_csv
from featrace.view.export.script import check_script

KINDS = {"rows": "rows.csv", "csv": "result.csv", "json": "result.json", "script": "check.py"}
LONGEST_STEM = 40


def file_name(kind: str, race: NamedRace | Problem) -> str:
    """Named for the data set and the seed, so that one race's files are not taken for another's."""
    dataset, seed = race.dataset, race.plan.dealer.seed
    if isinstance(dataset, Sample):
        parts = [dataset.population.data, str(dataset.seed)]
    else:
        parts = [PurePath(dataset.source).stem, dataset.target]
    parts += [f"folds-{seed}"] * bool(seed and race.plan.shuffled)
    words = [re.sub(r"\W+", "-", part)[:LONGEST_STEM].strip("-") for part in parts]
    return "-".join(["featrace", *filter(None, words), KINDS[kind]])


def contents(kind: str, record: RaceRecord) -> Job[list[bytes]]:
    """The bytes of one of the KINDS of file, in pieces."""
    race = record.race
    if kind == "script":
        return [(yield from check_script(race, file_name("rows", race))).encode()]
    if kind == "json":
        return [json_text(race_json(record)).encode()]
    pieces = [BOM_UTF8]  # without it, Excel garbles a CSV file's accents
    if kind == "csv":
        return [*pieces, result_csv(record).encode()]
    for done, text in enumerate(rows_csv(race.dataset)):
        pieces.append(text.encode())
        yield min(1.0, done * block_rows(race.dataset) / len(race.dataset.y))
    return pieces


def json_text(result: dict[str, Any]) -> str:
    return json.dumps(result, indent=2, allow_nan=False) + "\n"


def result_csv(record: RaceRecord) -> str:
    """A column of numbers for each method, and a last one of text that says what was raced."""
    race, result = record.race, race_json(record)
    methods = [result["methods"][name] for name in race.finals]
    rows: list[list[object]] = [["kind", "name", *race.finals, "text"]]
    rows.append(["result", "winner", *(int(name == result["winner"]) for name in race.finals), ""])
    for key in ("cv_r2", honest_key(race), "models_scored"):
        rows.append(["result", key, *(method[key] for method in methods), ""])
    rows.append(["coefficient", "(intercept)", *(method["intercept"] for method in methods), ""])
    for column in race.dataset.column_names:
        slopes = [method["coefficients"].get(column) for method in methods]
        if any(slope is not None for slope in slopes):
            rows.append(["coefficient", cell(column), *slopes, ""])
    for key, text in _inputs(race, result):
        rows.append(["input", key, *[""] * len(methods), cell(str(text))])
    return as_csv(rows)


def _inputs(race: NamedRace, result: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for key in ("target", "family", "rule", "threshold", "size", "rows_used"):
        if result[key] is not None:
            yield key, result[key]
    yield "folds", race.plan.describe()
    yield from (("keep", name) for name in result["keep"])
    yield from (("left_out", name) for name in (*race.dataset.excluded, *race.dataset.set_aside))
    yield from (("note", note) for note in result["notes"])
