"""The tabs of the full lab.

A tab's module in `lab` has its actions, and a `gather` that asks for its results. The module of the
same name in `view.html.tabs` draws them. Both are imported when the tab is first shown.
"""

from typing import NamedTuple

from featrace.messages import N_


class Tab(NamedTuple):
    title: str
    module: str
    controls: str = ""  # above it: "data" for the data set's menu, "race" for the buttons too


TABS = {
    "race": Tab(N_("Race"), "race", controls="race"),
    "many": Tab(N_("Many samples"), "many_samples", controls="data"),
    "models": Tab(N_("All models"), "all_models", controls="race"),
    "data": Tab(N_("Your data"), "your_data"),
    "lesson": Tab(N_("Lesson"), "lesson"),
}
