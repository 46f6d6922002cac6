"""Real tables to try. NOTICE, beside them, gives their sources and licences in full."""

from pathlib import Path
from typing import NamedTuple

from featrace.messages import N_


class Example(NamedTuple):
    title: str  # translated where it is shown
    file: str
    target: str
    credit: str
    licence: str
    exclude: frozenset[str] = frozenset()


EXAMPLES = {
    "penguins": Example(
        N_("Body mass of Palmer penguins"),
        "penguins.csv",
        "body_mass_g",
        "Gorman, Palmer Station LTER; Horst, Hill, Gorman",
        "CC0 1.0",
    ),
    "hitters": Example(
        N_("Salaries of baseball players"),
        "hitters.csv",
        "Salary",
        "StatLib; James, Witten, Hastie, Tibshirani, Taylor (ISLP)",
        "BSD-3-Clause",
    ),
    "longley": Example(
        N_("US employment, 1947 to 1962"),
        "longley.csv",
        "TOTEMP",
        "Longley (1967); statsmodels",
        N_("public domain"),
    ),
}


def load(key: str) -> bytes:
    return Path(__file__).with_name(EXAMPLES[key].file).read_bytes()
