"""The report: one HTML file that needs nothing else, to read, print or pass on."""

import htpy as h
from htpy import Node
from markupsafe import Markup

from featrace.analysis.record import RaceRecord
from featrace.messages import _
from featrace.view.html.results import stability
from featrace.view.html.results.coefficients import reading_help, titled_coefficients
from featrace.view.html.results.honest import honest_scores
from featrace.view.html.results.paths import path_chart, paths
from featrace.view.html.results.residuals import residual_plot
from featrace.view.html.results.standings import standings, verdict
from featrace.view.html.widgets import bullets, hint
from featrace.view.stylesheets import stylesheet
from featrace.view.text.methods import facts, methods_paragraph
from featrace.view.text.names import label
from featrace.view.text.stability import resampling_explanation

# The file holds a user's own words, so it may run no script and fetch nothing.
POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def report_html(record: RaceRecord, language: str = "en") -> str:
    """`language` is the one that sentences are in at the moment."""
    race = record.race
    title = _("What predicts {target}?", target=label(race, race.dataset.target))
    origin = _("A feature selection report"), race.dataset.source
    page = h.html(".featrace", lang=language)[
        h.head[
            h.meta(charset="utf-8"),
            h.meta(http_equiv="Content-Security-Policy", content=POLICY),
            h.meta(name="viewport", content="width=device-width, initial-scale=1"),
            h.title[title],
            h.style[Markup(stylesheet("report.css"))],
        ],
        h.body[
            h.main(".prose")[
                h.header[h.h1[title], hint(" · ".join(filter(None, origin)))],
                (h.section[h.h2[name], body] for name, body in _sections(record).items() if body),
            ]
        ],
    ]
    return "".join(page.iter_chunks())


def _sections(record: RaceRecord) -> dict[str, Node]:
    race, models = record.race, record.bootstrapped
    wild = record.wild_cell and record.wild_cell.note
    warning = h.p(".warning")[str(wild)] if wild else None
    return {
        _("The result"): [warning, verdict(record), standings(race)],
        _("How far to trust it"): honest_scores(record),
        _("Coefficients"): [
            (titled_coefficients(race, model) for model in models),
            reading_help(race, *models),
        ],
        _("Stability"): _stability(record),
        _("The search"): [paths(race), path_chart(race)],
        _("Residuals of the winning model"): residual_plot(race, models[0].features),
        _("The data, and what was done to them"): [
            h.dl[([h.dt[name], h.dd[text]] for name, text in facts(record))],
            bullets(note for note in record.notes if note != wild),
        ],
        _("Methods, ready to paste"): h.p(".methods")[methods_paragraph(record)],
    }


def _stability(record: RaceRecord) -> Node:
    if record.survey is None:
        return None
    return [
        hint(resampling_explanation(record.race)),
        stability.models_chosen(record.survey, record.race.verdict.winner),
        h.h3[_("How often each feature was picked")],
        stability.inclusion(record.survey),
    ]
