"""Real tables to race. NOTICE, beside them, gives their sources and licences in full.

Links name these by id, so no released id, file or target may change.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from featrace.messages import N_


class Example(NamedTuple):
    """Its sentences are translated where they are shown."""

    title: str
    question: str
    subjects: str  # what its rows are
    file: str
    target: str
    meanings: Mapping[str, str]  # of each column, with its unit
    credit: str
    licence: str


HITTERS = Example(
    N_("Baseball salaries"),
    N_("What predicts a baseball player's salary?"),
    N_("players"),
    "hitters.csv",
    "Salary",
    {
        "AtBat": N_("turns at bat in 1986"),
        "Hits": N_("hits in 1986"),
        "HmRun": N_("home runs in 1986"),
        "Runs": N_("runs scored in 1986"),
        "RBI": N_("runs batted in, in 1986"),
        "Walks": N_("walks in 1986"),
        "Years": N_("years in the major leagues"),
        "CAtBat": N_("turns at bat in his career"),
        "CHits": N_("hits in his career"),
        "CHmRun": N_("home runs in his career"),
        "CRuns": N_("runs scored in his career"),
        "CRBI": N_("runs batted in, in his career"),
        "CWalks": N_("walks in his career"),
        "League": N_("American or National League, at the end of 1986"),
        "Division": N_("East or West division, at the end of 1986"),
        "PutOuts": N_("opponents he put out in 1986"),
        "Assists": N_("outs he helped with in 1986"),
        "Errors": N_("fielding errors in 1986"),
        "NewLeague": N_("American or National League, at the start of 1987"),
        "Salary": N_("thousand dollars for 1987"),
    },
    "StatLib; James, Witten, Hastie, Tibshirani, Taylor (ISLP)",
    "BSD-3-Clause",
)

PENGUINS = Example(
    N_("Penguins' body mass"),
    N_("What predicts how much a penguin weighs?"),
    N_("penguins"),
    "penguins.csv",
    "body_mass_g",
    {
        "species": N_("Adélie, Chinstrap or Gentoo"),
        "island": N_("the Antarctic island where it nests"),
        "bill_length_mm": N_("mm along the bill"),
        "bill_depth_mm": N_("mm from the top of the bill to the bottom"),
        "flipper_length_mm": N_("mm along a flipper"),
        "body_mass_g": N_("grams"),
        "sex": N_("female or male"),
        "year": N_("the year it was measured"),
    },
    "Gorman, Palmer Station LTER; Horst, Hill, Gorman",
    "CC0 1.0",
)

LONGLEY = Example(
    N_("US employment, 1947 to 1962"),
    N_("What predicts how many Americans have a job?"),
    N_("years"),
    "longley.csv",
    "TOTEMP",
    {
        "Obs": N_("the row's number"),
        "TOTEMP": N_("thousand people with a job"),
        "GNPDEFL": N_("the level of prices, where 1954 is 100"),
        "GNP": N_("million dollars of gross national product"),
        "UNEMP": N_("thousand people out of work"),
        "ARMED": N_("thousand people in the armed forces"),
        "POP": N_("thousand people aged 14 or more"),
        "YEAR": N_("the year"),
    },
    "Longley (1967); statsmodels",
    N_("public domain"),
)

PENGUIN_SEX = PENGUINS._replace(
    title=N_("Penguins' sex: yes or no"),
    question=N_("What tells a male penguin from a female?"),
    target="sex",
)

EXAMPLES = {
    "hitters": HITTERS,
    "penguins": PENGUINS,
    "penguin-sex": PENGUIN_SEX,
    "longley": LONGLEY,
}


def load(key: str) -> bytes:
    return Path(__file__).with_name(EXAMPLES[key].file).read_bytes()
