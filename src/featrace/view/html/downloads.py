"""The files that the page can make of what is on screen."""

from featrace.analysis.honest import honest_scores
from featrace.analysis.named_race import NamedRace
from featrace.jobs import Job, portion
from featrace.lab.job_runner import JobRunner
from featrace.lab.scene import Scene
from featrace.view.export import files


def file_for(
    kind: str, scene: Scene, race: NamedRace, runner: JobRunner
) -> Job[tuple[str, list[bytes]]]:
    """A file's name, and its bytes in pieces."""
    honest = None
    if kind in ("csv", "json"):
        honest = yield from portion(runner.reuse(honest_scores, race), 0, 0.9)
    return files.FILE_NAMES[kind], [
        "".join(files.export(kind, race, honest)).encode(files.encoding(kind))
    ]
