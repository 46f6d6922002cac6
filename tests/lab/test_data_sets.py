import io
import subprocess
import sys

import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

from featrace.data import examples
from featrace.jobs import finish
from featrace.lab import carried_tables, data_sets, link, saved_file
from featrace.lab.controller import Controller
from featrace.messages import InputError
from tests import hostile
from tests.lab.tables import as_csv, as_workbook, give, plants, with_plants
from tests.races import act, opened


def ending(controller):
    race = controller.scene.race
    return {name: (race.named(look.features), look.cv_r2) for name, look in race.finals.items()}


def carrying(text, fragment):
    controller = Controller(built_in=text)
    controller.open(fragment)
    return act(controller)


@pytest.mark.parametrize("key", examples.EXAMPLES)
def test_a_real_example_is_in_the_menu_and_explains_every_column(key):
    scene = opened("", f"data {key}").scene
    description, dataset = data_sets.describe(scene), scene.race.dataset
    assert description.question == examples.EXAMPLES[key].question
    assert {*dataset.names, dataset.target} <= set(description.meanings)
    assert description.redraw == "New Folds"
    assert dataset.family == ("logistic" if key == "penguin-sex" else "linear")


@pytest.mark.parametrize("seed", [1, 8])
def test_the_seed_picks_scikit_learns_shuffle(seed):
    frame = pd.read_csv(io.BytesIO(examples.load("hitters"))).dropna()
    features, score = ending(opened(f"data=hitters&seed={seed}"))["forward"]
    X, folds = pd.get_dummies(frame[features]), KFold(5, shuffle=True, random_state=seed - 1)
    assert score == pytest.approx(
        cross_val_score(LinearRegression(), X, frame.Salary, cv=folds).mean()
    )


def test_a_link_holds_an_example_whole():
    choices = "use:1:out", "use:2:keep", "category:7:1", "missing:keep", "exclude-row:9", "na:6:."
    first = opened("data=penguins&tab=data", *(f"choose {choice}" for choice in choices))
    act(first, "race-table", "new-data", "setting folds:7", "next")
    second = opened(first.fragment)
    assert (second.fragment, second.scene.session.refused) == (first.fragment, ())
    assert ending(second) == ending(first)
    dataset = second.scene.race.dataset
    assert ("island" in dataset.names, dataset.keep) == (False, ("bill_length_mm",))
    assert (len(dataset.levels["year"]), len(dataset.y)) == (3, 341)


def test_a_choice_that_is_undone_leaves_the_link():
    controller = opened("data=hitters&tab=data", "choose use:1:out", "choose target:0")
    assert controller.fragment == "data=hitters&tab=data&target=AtBat&exclude=Hits"
    assert data_sets.describe(controller.scene).question == "What predicts AtBat?"
    assert (
        act(controller, "choose use:1:in", "choose target:18").fragment == "data=hitters&tab=data"
    )


@pytest.mark.parametrize("bad", ["exclude=Shoe", "rows=60", "missing=perhaps", "exclude-row=1e9"])
def test_a_bad_choice_in_a_link_is_named_and_left_out(bad):
    controller = opened(f"data=hitters&{bad}&keep=Hits")
    assert controller.scene.session.refused == (bad.partition("=")[0],)
    assert controller.fragment == "data=hitters&keep=Hits"


def test_the_opening_race_does_not_import_the_readers():
    code = "from tests.races import *; import sys; markup(opened()); print(*sys.modules)"
    assert "featrace.data.table" not in subprocess.check_output(
        [sys.executable, "-c", code], text=True
    )


def test_a_built_in_table_opens_by_its_stem_with_the_teachers_choices():
    chosen = ("target", "height"), ("exclude", "leaves")
    key, text = carried_tables.carry("Year 12 & plants.csv", as_csv(plants()), chosen)
    controller = carrying(text, link.write(link.State(data=key)))
    assert controller.fragment == "data=Year%2012%20%26%20plants"
    assert data_sets.menu(controller.scene.session)[key] == "Year 12 & plants.csv"
    assert controller.scene.race.dataset.names == ("sun", "water", "wind", "soil")
    act(controller, "show tab:data", "choose use:5:in")
    assert "leaves" in carrying(text, controller.fragment).scene.race.dataset.names


def test_a_table_that_cannot_be_raced_is_not_built_in():
    with pytest.raises(InputError, match="depth"):
        carried_tables.carry("plants.csv", as_csv(plants()), (("target", "depth"),))


@pytest.mark.parametrize(("name", "key"), [("few.csv", "few-table"), ("Hitters.csv", "hitters")])
def test_a_built_in_table_may_take_an_examples_id_but_not_a_samples(name, key):
    found, text = carried_tables.carry(name, as_csv(plants()), ())
    controller = carrying(text, f"data={key.lower()}")
    assert (found, controller.scene.race.dataset.target) == (key, "leaves")
    assert data_sets.example(controller.scene.session) is None
    assert [one.lower() for one in data_sets.menu(controller.scene.session)].count(key) == 1


def carried(scene):
    return b"".join(finish(saved_file.carried(scene))).decode()


def test_a_table_that_is_packed_in_pieces_comes_out_whole(monkeypatch):
    monkeypatch.setattr(carried_tables, "PIECE_BYTES", 30)
    key, text = carried_tables.carry("plants.csv", as_csv(plants()), ())
    assert carried_tables.unpack(text)[key].file.content == as_csv(plants())


def saved_and_opened(controller):
    scene = controller.scene
    return carrying(carried(scene), link.write(saved_file.opening(scene)))


def test_a_saved_file_opens_on_the_same_race():
    teacher = with_plants("choose target:4", "choose use:2:keep", "new-data", "setting rule:aic")
    student = saved_and_opened(act(teacher, "next"))
    assert saved_file.file_name(teacher.scene) == "featrace-plants.html"
    assert student.fragment == "data=plants&seed=2&step=1&rule=aic"
    assert ending(student) == ending(saved_and_opened(student)) == ending(teacher)


def test_a_saved_file_holds_nothing_of_other_tables():
    controller = give(with_plants("choose use:2:keep"), "<b>.csv", hostile.table())
    text = carried(controller.scene)
    assert not any(word in text for word in ("<", "wind", "plants"))
    assert ending(saved_and_opened(controller)) == ending(controller)
    assert carried(act(controller, "show tab:race", "data few").scene) == "[]"


def test_of_a_workbook_only_the_sheet_that_is_raced_is_handed_on():
    raced = plants().assign(sown=pd.date_range("2024-03-01", periods=60), note="two\nlines")
    raced.loc[5:20, "leaves"] = None
    book = as_workbook(marks=plants().assign(soil="Ada Private"), plants=raced)
    teacher = give(opened(), "class.xlsx", book, "reread sheet:plants", "choose exclude-row:9")
    chosen = ("sheet", "plants"), ("exclude-row", "9")
    built = carrying(carried_tables.carry("class.xlsx", book, chosen)[1], "data=class")
    for student in (saved_and_opened(teacher), built):
        assert ending(student) == ending(teacher)
        assert "Ada Private" not in student.scene.draft.source.file.content.decode()
