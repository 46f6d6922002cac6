"""How a finished race came out: the story, and a row for each method."""

from featrace.analysis.named_race import NamedRace
from featrace.analysis.notes import cannot_start
from featrace.analysis.record import RaceRecord
from featrace.messages import _
from featrace.view.text import verdict
from featrace.view.text.names import feature_list, method_name, rule_name
from featrace.view.text.numbers import fixed, value
from featrace.view.text.tables import TextTable, without_empty_columns


def story(record: RaceRecord) -> list[str]:
    """The headline first. A method that ran alone has no verdict, only cautions."""
    race = record.race
    cautions = verdict.cautions(race, record.honest) if race.truth is None else []
    if len(race.tracks) == 1:
        return cautions
    barred = [f"{method_name(m)} {cannot_start(race)}." for m in race.tracks if not race.tracks[m]]
    told = [verdict.headline(race), verdict.decision(race), verdict.disagreement(race)]
    return [sentence for sentence in (*told, *barred, *cautions) if sentence]


def standings_table(race: NamedRace) -> TextTable:
    titles = [_("Method"), rule_name(race.rule), _("CV R²"), _("Models scored")]
    starred = race.verdict.winner if len(race.tracks) > 1 else None
    rows = [
        [
            method_name(method) + " ★" * (method == starred),
            value(race.rule, race.deciding_score(method)) if race.rule.names_winner else "",
            fixed(look.cv_r2, 4),
            str(look.models_scored),
            *_holding(race, look.features),
        ]
        for method, look in race.finals.items()
    ]
    return without_empty_columns([*titles, _("Features"), _("Found the truth?")], rows)


def _holding(race: NamedRace, features: frozenset[int]) -> tuple[str, str]:
    if race.truth is not None:
        return str(len(features)), verdict.truth_check(race, features)
    return f"{len(features)} · {feature_list(race, features)}" if features else "0", ""
