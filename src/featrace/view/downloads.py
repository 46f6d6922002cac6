"""The files that the page can make of what is on screen."""

from featrace.analysis.honest import honest_scores
from featrace.analysis.named_race import NamedRace
from featrace.analysis.record import RaceRecord, record_race
from featrace.analysis.stability import Survey, bootstrap, unasked_resamples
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
    record = yield from portion(runner.reuse(record_race, race, honest), 0.3, 0.5)
    if kind == "report":
        from featrace.view.report import report_html

        survey = yield from portion(_resampled(scene, race), 0.5, 1)
        text = report_html(record._replace(survey=survey), scene.state.lang)
        return _named_like_the_rows(race, "report.html"), [str(text).encode()]
    return files.file_name(kind, race), (yield from files.contents(kind, record))


def _resampled(scene: Scene, race: NamedRace) -> Job[Survey | None]:
    """As many resamples of a table as the page shows. Its own are used, if it has them all."""
    wanted = 0 if scene.state.simulated else scene.state.samples or unasked_resamples(race)
    below = getattr(scene.results, "below", None)
    if below and below.resamples.done == wanted:
        survey: Survey | None = below.resamples.survey
        return survey
    return (yield from bootstrap(race, wanted)) if wanted else None


def _named_like_the_rows(race: NamedRace, ending: str) -> str:
    return files.file_name("rows", race).removesuffix(files.KINDS["rows"]) + ending
