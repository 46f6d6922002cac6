"""The commands that read rows and print a result."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from featrace.analysis import as_json
from featrace.analysis.durations import Kind, slow_warning
from featrace.analysis.honest import honest_scores
from featrace.analysis.named_race import Problem, run_race
from featrace.analysis.record import RaceRecord, record_race, record_stability
from featrace.analysis.stability import USUAL_RESAMPLES, bootstrap, check_count, unasked_resamples
from featrace.cli import console, inputs, saving
from featrace.cli.console import run, say, terminal
from featrace.view.export import files
from featrace.view.export.csv_text import rows_csv

R = TypeVar("R")


def race(options: Namespace) -> None:
    folder = None if options.export is None else Path(options.export)
    report = None if options.report is None else Path(options.report)
    if folder:
        saving.check_folder(folder)
    if report:
        saving.check_report(report)
    problem = _problem(options, "race" if options.no_nested else "nested race")
    if folder:
        saving.check_free(folder, [files.file_name(kind, problem) for kind in files.KINDS])

    record = _record(problem, options)
    say(record.notes)
    if record.wild_cell:
        say([f"To leave that row out, add --exclude-row {record.wild_cell.row_number}."])
    if folder:
        _export(folder, record)
    if report:
        from featrace.view.report import report_html

        saving.save(report.parent, {report.name: [report_html(record).encode()]})
        say([f"Wrote {report}."])
    _print(options, record, as_json.race_json, partial(terminal().race, detail=options.detail))


def stability(options: Namespace) -> None:
    check_count(options.resamples)
    problem = _problem(options, "race", repeats=options.resamples)
    record = run("Resampling", record_stability(problem, options.resamples))
    say(record.notes)
    _print(options, record, as_json.stability_json, terminal().stability)


def subsets(options: Namespace) -> None:
    from featrace.analysis.subsets_and_lasso import record_subsets

    record = run("Scoring models", record_subsets(_problem(options, "subsets")))
    say(record.notes)
    to_json = partial(as_json.subsets_json, detail=options.detail)
    _print(options, record, to_json, terminal().subsets)


def lasso(options: Namespace) -> None:
    from featrace.analysis.subsets_and_lasso import record_lasso

    record = run("Following the path", record_lasso(_problem(options, "lasso")))
    say(record.notes)
    _print(options, record, as_json.lasso_json, terminal().lasso)


def sample(options: Namespace) -> None:
    sys.stdout.writelines(rows_csv(inputs.sample(options)))
    say(["To repeat this sample's race from the file, pass --no-shuffle."])


def _problem(options: Namespace, job: Kind, repeats: int = 1) -> Problem:
    console.start_clock(options.started)
    problem = inputs.problem(options)
    _warn(problem, job, repeats)
    return problem


def _warn(problem: Problem, job: Kind, repeats: int) -> None:
    if warning := slow_warning(problem, job, repeats=repeats):
        skips = job == "nested race"
        say([f"{warning}{' --no-nested skips the honest score, which is most of it.' * skips}"])


def _record(problem: Problem, options: Namespace) -> RaceRecord:
    race = run("Racing", run_race(problem))
    honest = None if options.no_nested else run("Scoring honestly", honest_scores(race))
    record = run("Comparing", record_race(race, honest))
    if options.no_nested:
        return record
    if options.report:
        resamples = USUAL_RESAMPLES
        _warn(problem, "race", resamples)
    else:
        resamples = 0 if options.json else unasked_resamples(race)
    if not resamples:
        return record
    return record._replace(survey=run("Resampling", bootstrap(race, resamples)))


def _export(folder: Path, record: RaceRecord) -> None:
    names = {kind: files.file_name(kind, record.race) for kind in files.KINDS}
    contents = {
        name: run("Exporting", files.contents(kind, record)) for kind, name in names.items()
    }
    saving.check_free(folder, contents)  # the race may have been long
    saving.save(folder, contents)
    say([f"Wrote {', '.join(contents)} in {folder}."])


def _print(
    options: Namespace,
    record: R,
    to_json: Callable[[R], dict[str, Any]],
    to_text: Callable[[R], str],
) -> None:
    print(files.json_text(to_json(record)).rstrip() if options.json else to_text(record))
