"""One key to a whole class set: as a table to mark from, and as CSV."""

from collections.abc import Sequence

import htpy as h
from htpy import Node

from featrace.lab.worksheet import Sheet
from featrace.messages import _
from featrace.view.export.csv_text import as_csv, cell
from featrace.view.html.worksheet import answers
from featrace.view.html.worksheet.drawn_cache import remembered
from featrace.view.html.worksheet.pages import Heading, origin, setting
from featrace.view.text.names import feature_list, method_name


def class_key(sheets: Sequence[Sheet], heading: Heading) -> Node:
    if not sheets:
        return None
    race = sheets[0].race
    titles = [
        _("Sheet"),
        *(f"1. {method_name(method)}" for method in race.tracks),
        _("3. Features"),
        _("3. Models scored"),
        _("4. Winner"),
    ]
    variety = _(
        "Question 1 has {different} different answers among the {n} sheets. Beside a stop is the "
        "number that came closest to passing. Counts are in the order of the methods.",
        different=len({sheet.moves for sheet in sheets}),
        n=len(sheets),
    )
    return h.article(".sheet")[
        h.div(".side")[
            h.header[h.p[_("Feature Selection Race"), " · ", h.b[_("Answer key")]]],
            h.h1[heading.question],
            h.p(".small")[" · ".join(setting(sheets, heading))],
            h.p(".small")[variety],
            h.p(".answer")[h.b["2. "], answers.fooling_forward()],
            h.p(".answer")[h.b["6. "], answers.on_new_rows()],
            h.div(".scroll", tabindex=0, role="group", aria_label=_("Answer key"))[
                h.table(".class-key")[
                    h.thead[h.tr[(h.th(scope="col")[title] for title in titles)]],
                    [remembered(_rows, sheet, heading.language) for sheet in sheets],
                ]
            ],
        ]
    ]


def _rows(sheet: Sheet, language: str) -> Node:
    race, calls = sheet.race, answers.calls(sheet)
    finals = race.finals.values()
    decider = answers.decider(race)
    return h.tbody[
        h.tr[
            h.th(scope="rowgroup", rowspan=2)[sheet.number],
            (
                h.td[[h.b[calls[one].move], h.br, calls[one].number] if one in calls else "–"]
                for one in race.tracks
            ),
            h.td[", ".join(str(len(look.features)) for look in finals)],
            h.td[", ".join(str(look.models_scored) for look in finals)],
            h.td[h.b[method_name(race.verdict.winner)], h.br, decider],
        ],
        h.tr[h.td(".small", colspan=len(race.tracks) + 3)["5. ", answers.same_features(race)]],
    ]


def key_csv(sheets: Sequence[Sheet], heading: Heading) -> str:
    """A row for each sheet. Its titles are for programs, so they are not translated."""
    records = [_record(sheet, heading) for sheet in sheets]
    return as_csv([records[0], *(record.values() for record in records)])


def _record(sheet: Sheet, heading: Heading) -> dict[str, object]:
    race, calls = sheet.race, answers.calls(sheet)
    record: dict[str, object] = {"sheet": sheet.number, "rows": cell(origin(sheet, heading))}
    record |= {"features": len(race.dataset.names), "step": sheet.step}
    for method in race.tracks:
        call, final = calls.get(method), race.finals.get(method)
        number = call and call.number.removeprefix("p ").removeprefix("+").replace("−", "-")
        record |= {
            f"{method}_move": call and cell(call.move),
            f"{method}_number": number,
            f"{method}_size": final and len(final.features),
            f"{method}_features": final and cell(feature_list(race, final.features)),
            f"{method}_models_scored": final and final.models_scored,
        }
    return record | {
        "winner": method_name(race.verdict.winner),
        "decided_by": answers.decider(race),
        "same_features": cell(answers.same_features(race)),
    }
