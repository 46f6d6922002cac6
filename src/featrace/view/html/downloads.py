"""The files that the page can make of what is on screen."""

from featrace.analysis.honest import honest_scores
from featrace.analysis.named_race import NamedRace
from featrace.analysis.record import RaceRecord, record_race
from featrace.jobs import Job, portion
from featrace.lab.job_runner import JobRunner
from featrace.lab.scene import Scene
from featrace.view.export import files


def file_for(
    kind: str, scene: Scene, race: NamedRace, runner: JobRunner
) -> Job[tuple[str, list[bytes]]]:
    """A file's name, and its bytes in pieces."""
    if kind == "key":
        from featrace.view.html.worksheet.class_key import key_csv
        from featrace.view.html.worksheet.pages import heading_of

        text = key_csv(scene.results.made, heading_of(scene))
        return _named_like_the_rows(race, "key.csv"), [text.encode("utf-8-sig")]
    if kind in ("rows", "script"):
        return files.file_name(kind, race), (yield from files.contents(kind, RaceRecord(race)))
    honest = yield from portion(runner.reuse(honest_scores, race), 0, 0.3)
    record = yield from portion(runner.reuse(record_race, race, honest), 0.3, 0.6)
    return files.file_name(kind, race), (yield from files.contents(kind, record))


def _named_like_the_rows(race: NamedRace, ending: str) -> str:
    return files.file_name("rows", race).removesuffix(files.KINDS["rows"]) + ending
