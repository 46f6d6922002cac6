"""What a user takes away: the rows and the result as CSV or JSON, and a script that checks them."""

import json
from collections.abc import Iterable
from typing import Any

from featrace.analysis.honest import Honest
from featrace.analysis.named_race import NamedRace
from featrace.analysis.record import coefficient_rows, honest_key, race_record
from featrace.view.export.csv_text import ROWS_FILE, as_csv, cell, rows_csv
from featrace.view.export.script import script

FILE_NAMES = {
    "rows": ROWS_FILE,
    "csv": "featrace-result.csv",
    "json": "featrace-result.json",
    "script": "featrace_check.py",
}


def export(kind: str, race: NamedRace, honest: Honest | None) -> Iterable[str]:
    """The text of one of the FILE_NAMES, in pieces."""
    if kind == "rows":
        return rows_csv(race.dataset)
    if kind == "script":
        return [script(race)]
    record = race_record(race, honest)
    return [as_json(record) if kind == "json" else result_csv(race, record)]


def encoding(kind: str) -> str:
    """Without a byte-order mark, Excel garbles a CSV file's accents."""
    return "utf-8-sig" if FILE_NAMES[kind].endswith(".csv") else "utf-8"


def as_json(record: dict[str, Any]) -> str:
    return json.dumps(record, indent=2, allow_nan=False) + "\n"


def result_csv(race: NamedRace, record: dict[str, Any]) -> str:
    """A column for each method: its scores, then its coefficients."""
    methods = [record["methods"][name] for name in race.finals]
    rows: list[list[object]] = [["kind", "name", *race.finals]]
    rows.append(["result", "winner", *(int(m == record["winner"]) for m in race.finals)])
    for key in ("cv_r2", honest_key(race), "models_scored"):
        rows.append(["result", key, *(method[key] for method in methods)])
    rows += [["coefficient", cell(term), *slopes] for term, slopes in coefficient_rows(race)]
    return as_csv(rows)
