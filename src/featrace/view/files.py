"""What a user takes away: the rows and the result as CSV or JSON, and a script that checks them."""

import json
from collections.abc import Iterable
from typing import Any

from featrace.lab.contest import Contest
from featrace.lab.honest import Honest
from featrace.view.report import coefficient_rows, honest_key, race_record
from featrace.view.script import script
from featrace.view.sheets import ROWS_FILE, as_csv, cell, rows_csv

FILE_NAMES = {
    "rows": ROWS_FILE,
    "csv": "featrace-result.csv",
    "json": "featrace-result.json",
    "script": "featrace_check.py",
}


def export(kind: str, contest: Contest, honest: Honest | None) -> Iterable[str]:
    """The text of one of the FILE_NAMES, in pieces."""
    if kind == "rows":
        return rows_csv(contest.dataset)
    if kind == "script":
        return [script(contest)]
    record = race_record(contest, honest)
    return [as_json(record) if kind == "json" else result_csv(contest, record)]


def encoding(kind: str) -> str:
    """Without a byte-order mark, Excel garbles a CSV file's accents."""
    return "utf-8-sig" if FILE_NAMES[kind].endswith(".csv") else "utf-8"


def as_json(record: dict[str, Any]) -> str:
    return json.dumps(record, indent=2, allow_nan=False) + "\n"


def result_csv(contest: Contest, record: dict[str, Any]) -> str:
    """A column for each method: its scores, then its coefficients."""
    methods = [record["methods"][name] for name in contest.race.finals]
    rows: list[list[object]] = [["kind", "name", *contest.race.finals]]
    rows.append(["result", "winner", *(int(m == record["winner"]) for m in contest.race.finals)])
    for key in ("cv_r2", honest_key(contest), "models_scored"):
        rows.append(["result", key, *(method[key] for method in methods)])
    rows += [["coefficient", cell(term), *slopes] for term, slopes in coefficient_rows(contest)]
    return as_csv(rows)
