from itertools import count

import numpy as np
import pytest

from featrace.analysis import durations
from featrace.lab import data_sets
from featrace.lab.job_runner import Cancelled
from featrace.lab.table_file import TableFile
from featrace.messages import InputError, Message
from featrace.view.html import share_menu
from tests.lab.tables import as_csv, as_workbook, give, plants, tab_markup, tab_text, with_plants
from tests.races import Parsed, act, opened

CHOICES = "choose target:4", "choose use:5:out", "choose use:2:keep"


def holds_the_choices(controller):
    race = controller.scene.race
    return (race.dataset.target, race.dataset.names, race.named(race.keep)) == (
        "height",
        ("sun", "water", "wind", "soil"),
        ["wind"],
    )


def press(controller, label):
    """Use the button of the tab that has this text."""
    markup = str(tab_markup(controller))
    tag = markup[: markup.index(f">{label}</button>") + 1].rpartition("<")[2]
    attributes = dict(Parsed("<" + tag).attributes)
    return act(controller, f"{attributes['data-action']} {attributes.get('value', '')}")


def test_a_table_that_has_been_read_is_what_share_and_the_race_mean():
    controller = with_plants()
    assert controller.scene.state.tab == "data"
    assert controller.scene.race.dataset.target == "leaves"
    act(controller, "show tab:race", "data pair", "show tab:data")
    assert controller.scene.race.dataset.target == "leaves"


def test_a_link_holds_nothing_of_a_users_table():
    controller = with_plants(*CHOICES, "race-table", "next")
    assert controller.fragment == "data=own&step=1"


def test_a_link_to_someone_elses_table_asks_for_the_file_and_keeps_its_settings():
    controller = opened("data=own&seed=7&folds=4&rule=bic&step=1")
    assert "never holds" in tab_text(controller)
    assert controller.scene.session.refused == ()
    race = give(controller, "plants.csv", as_csv(plants())).scene.race
    assert (len(race.folds.tests), race.rule.name, race.plan.dealer.seed) == (4, "bic", 6)


@pytest.mark.parametrize(
    "file",
    [
        TableFile("scan.pdf", b"%PDF-1.7\n\x00\x01"),
        TableFile("Pasted cells", "hello"),
        TableFile("Pasted cells", "Dear all,\nsee you on Monday\nand bring a pencil\nJo"),
        InputError(Message("The file is too large.")),
    ],
)
def test_a_wrong_file_or_a_stray_paste_loses_nothing(file):
    controller = with_plants(*CHOICES, "race-table", "next")
    controller.load(file)
    assert 'role="alert"' in tab_markup(act(controller))
    assert "First cells" in tab_text(controller)
    assert "wind" in tab_text(controller)
    assert holds_the_choices(controller)
    assert controller.scene.state.step == 1


def test_cancelling_a_long_reading_keeps_the_table_before(monkeypatch):
    controller = with_plants(*CHOICES)
    with monkeypatch.context() as slow:
        slow.setattr(controller.runner, "work", lambda seconds: False)
        controller.load(TableFile("big.csv", as_csv(plants(seed=1))))
        assert "Reading the table" in tab_text(controller)
        controller.do("cancel-file")
    assert holds_the_choices(act(controller))
    assert data_sets.menu(controller.scene.session)["own"] == "plants.csv"


def test_a_table_given_by_a_slip_can_be_taken_back():
    controller = give(with_plants(*CHOICES), "Pasted cells", "a\tb\n1\t5\n4\t2\n2\t9\n8\t3\n")
    assert controller.scene.race.dataset.names == ("a",)
    assert holds_the_choices(press(controller, "Back to the earlier plants.csv"))


def test_the_corrected_file_keeps_the_choices_even_with_its_columns_moved():
    faulty = plants().astype({"sun": object})
    faulty.loc[3, "sun"] = "cloudy"
    controller = give(opened("data=pair&step=2"), "plants.csv", as_csv(faulty), *CHOICES)
    assert '"cloudy" is not a number' in tab_text(controller)
    assert (controller.scene.state.data, controller.scene.state.step) == ("pair", 2)
    assert share_menu.slots(controller.scene)["share-rows"].attributes["disabled"]
    corrected = plants()[["leaves", "height", "sun", "water", "wind", "soil"]]
    assert holds_the_choices(give(controller, "plants (1).csv", as_csv(corrected)))


def test_a_look_at_other_sheets_loses_no_choice():
    other = plants(seed=2).rename(columns=str.upper)
    book = as_workbook(first=plants(), second=other, notes=plants().iloc[:0, :0])
    controller = give(opened(), "plants.xlsx", book, *CHOICES)
    act(controller, "reread sheet:second", "choose target:0")
    assert controller.scene.race.dataset.target == "SUN"
    assert 'role="alert"' in tab_markup(act(controller, "reread sheet:notes"))
    assert holds_the_choices(act(controller, "cancel-file", "reread sheet:first"))


@pytest.mark.parametrize("way_back", ["history", "menu", "tab"])
def test_a_lesson_link_does_not_reset_the_folds(way_back):
    controller = with_plants(*CHOICES, "race-table", "setting folds:3")
    before = controller.fragment
    controller.open("data=pair&step=1")
    assert len(act(controller).scene.race.folds.tests) == 5
    if way_back == "history":
        controller.open(before)
    act(controller, *{"menu": ["data own"], "tab": ["show tab:data"]}.get(way_back, []))
    assert len(controller.scene.race.folds.tests) == 3
    assert holds_the_choices(controller)


def test_two_readings_are_two_buttons():
    text = "x;y\n" + "".join(f"{n % 7 + 1},{n * 37 % 900 + 100};{n * n % 11}\n" for n in range(20))
    for way, first in ((0, 1100), (1, 1.1)):
        controller = give(opened(), "either.csv", text.replace(";", "\t").encode())
        ways = sorted(controller.scene.arrival.question.ways, key=lambda one: one.value != ".")
        assert press(controller, str(ways[way].label)).scene.race.dataset.X[0, 0] == first


def test_a_missing_code_can_be_taken_as_it_is_and_another_named():
    frame = plants(200)
    frame.loc[:19, "sun"] = 999
    controller = give(opened(), "plants.csv", as_csv(frame))
    assert "sun" in controller.scene.race.dataset.filled
    note = controller.scene.draft.table.columns[0].note
    assert press(controller, str(note.ways[0].label)).scene.race.dataset.X[:, 0].max() == 999
    act(controller, "choose na:3:sand", "choose missing:drop")
    assert len(controller.scene.race.dataset.y) == (frame.soil != "sand").sum()
    assert len(act(controller, "choose na:3:").scene.race.dataset.y) == 200


def test_the_folds_follow_the_users_choice():
    frame = plants().assign(tray=np.arange(60) // 4 * 3 % 17, week=np.arange(60) * 7 % 30)
    controller = give(opened(), "plants.csv", as_csv(frame), "choose target:4")
    kinds = {"group:6": "groups", "time:7": "time", "no-shuffle": "in order", "": "shuffled"}
    for choice, kind in kinds.items():
        race = act(controller, f"choose folds:{choice}").scene.race
        assert race.plan.kind == kind
        assert ("tray" in race.dataset.names) == (kind != "groups")
        assert (data_sets.describe(controller.scene).redraw is None) == (
            kind in ("time", "in order")
        )


def test_a_yes_or_no_target_is_logistic_unless_the_user_says_otherwise():
    frame = plants().assign(leaves=lambda table: (table.leaves > 10).astype(int))
    controller = give(opened(), "plants.csv", as_csv(frame), "choose target:5")
    assert controller.scene.race.family.name == "logistic"
    assert act(controller, "choose family:linear").scene.race.family.name == "linear"


def test_a_row_can_be_left_out_from_the_race_tab_and_put_back():
    controller = with_plants("race-table", "choose exclude-row:2")
    assert (controller.scene.race.dataset.X[:, 0] == plants().sun[1:]).all()
    act(controller, "show tab:data")
    assert len(press(controller, "Put row 2 back").scene.race.dataset.y) == 60


def test_a_file_dropped_on_a_worksheet_is_shown():
    controller = give(opened("sheet=key"), "four.csv", b"x,y\n3,1\n9,4\n4,2\n7,9\n")
    assert controller.scene.state.sheet is None
    assert len(press(controller, "Race this table").scene.race.folds.tests) == 4


def test_a_race_can_be_cancelled_and_taken_up_again(monkeypatch):
    controller = opened()
    with monkeypatch.context() as slow:
        slow.setattr(controller.runner, "work", lambda seconds: False)
        controller.do("setting", "rows:900")
        controller.do("cancel")
    assert isinstance(controller.scene.failure, Cancelled)
    assert not controller.runner.busy
    assert len(act(controller, "resume").scene.race.dataset.y) == 900


def test_a_race_that_will_take_minutes_says_so_before_it_is_run(monkeypatch):
    monkeypatch.setattr(durations, "BROWSER", 1e6)
    controller = with_plants()
    assert "may take" not in tab_text(controller)
    monkeypatch.setattr(data_sets, "run_race", lambda problem: (0.5 for _step in count()))
    controller.do("choose", "target:0")
    assert "This may take" in tab_text(controller)


def test_only_a_corrected_paste_inherits_the_choices_about_the_whole_table():
    def paste(frame):
        return give(controller, "Pasted cells", frame.to_csv(index=False, sep="\t")).scene.race

    controller = opened()
    paste(plants())
    act(controller, "choose folds:no-shuffle")
    assert not paste(plants(seed=1)).plan.shuffled
    assert paste(plants().rename(columns=str.upper)).plan.shuffled


def test_a_missing_code_and_its_columns_name_may_each_hold_an_equals_sign():
    frame = plants(200).rename(columns={"soil": "soil (1=wet)"}).replace("sand", "<=0")
    controller = give(opened(), "plants.csv", as_csv(frame))
    act(controller, "choose na:3:<=0", "choose missing:drop")
    assert len(controller.scene.race.dataset.y) == (frame["soil (1=wet)"] != "<=0").sum() < 200
