from string import Formatter

import polib
import pytest

from featrace.data.simulated.recipes import RECIPES
from featrace.lab import lesson, link
from featrace.lab.state import LessonPlace
from featrace.lab.table_file import TableFile
from featrace.lessons import LESSON_IDS, lesson_named
from featrace.lessons.facts import told
from featrace.lessons.steps import Call, Choose
from featrace.messages import LOCALE, _
from featrace.view.text.numbers import count
from tests.races import Parsed, act, call_every_move, markup, opened
from tools.messages import template

PLACES = [LessonPlace(n, step) for n in LESSON_IDS for step in range(len(lesson_named(n).steps))]


def fields(text):
    return {field[1:] for field in Formatter().parse(text) if field[1]}


def test_every_sentence_is_translated_with_the_same_fields():
    catalog = polib.pofile(str(LOCALE / "es.po"))
    assert {entry.msgid for entry in catalog.translated_entries()} == {e.msgid for e in template()}
    for entry in catalog:
        pairs = [(entry.msgid, entry.msgstr)]
        if entry.msgid_plural:
            pairs = zip(
                (entry.msgid, entry.msgid_plural), entry.msgstr_plural.values(), strict=True
            )
        for english, spanish in pairs:
            assert fields(spanish) == fields(english), english


def test_the_page_speaks_spanish_and_says_who_translated_it(spanish):
    page = markup(opened("lang=es&data=pair&step=9"))
    assert "Gana Atrás." in page
    assert "traducido por un modelo" in page


def test_lesson_links_keep_the_language(spanish):
    attributes = Parsed(markup(opened("lang=es&tab=lesson"))).attributes
    links = [value for name, value in attributes if name == "href" and "lesson=" in value]
    states = [link.read(one.removeprefix("#"))[0] for one in links]
    assert {(state.lesson.lesson, state.lang) for state in states} == {
        (name, "es") for name in LESSON_IDS
    }


def test_a_raced_tables_notes_follow_a_change_of_language(request):
    controller = opened("tab=data")
    rows = "".join(f"{n * 7 % 11},5,{n * n % 13}\n" for n in range(30))
    controller.load(TableFile("flat.csv", "x,flat,y\n" + rows))
    note = act(controller, "race-table").scene.race.dataset.set_aside["flat"]
    assert str(note) == "It has the same value in every row."
    request.getfixturevalue("spanish")
    assert str(note) == "Vale lo mismo en todas las filas."


@pytest.mark.parametrize("place", PLACES, ids=str)
def test_a_lesson_step_asks_and_explains_in_spanish(spanish, place):
    step, controller = lesson.step_at(place), opened(link.write(lesson.state_for(place, "es")))
    asked = Parsed(markup(controller)).text
    if isinstance(step.question, Call):
        call_every_move(controller, step.question.to_the_finish)
        act(controller, "next")
    else:
        if step.question.after_finish:
            act(controller, *["next"] * 40)
        choosing = isinstance(step.question, Choose)
        act(controller, *(["answer 0"] if choosing else ["write no sé", "answer"]))
    explained, facts = Parsed(markup(controller)).text, controller.scene.results.facts
    for english, page in ((step.prompt, asked), (step.why, explained)):
        assert told(english, facts) in page
        assert max((part for part, *_rest in Formatter().parse(english)), key=len) not in page


def test_a_sentence_that_quotes_a_feature_uses_its_label():
    catalog = {entry.msgid: entry.msgstr for entry in polib.pofile(str(LOCALE / "es.po"))}
    names = {feature.name for recipe in RECIPES.values() for feature in recipe.features}
    quoting = [(name, english) for name in names for english in catalog if f"“{name}”" in english]
    assert quoting
    for name, english in quoting:
        assert f"«{catalog[name]}»" in catalog[english], english


@pytest.mark.parametrize("data", RECIPES)
def test_labels_fit_a_chip_and_differ_within_a_data_set(spanish, data):
    labels = [_(feature.name) for feature in RECIPES[data].features]
    assert len(set(labels)) == len(labels)
    assert [label for label in labels if len(label) > 8] == []


def test_a_simulated_feature_has_a_spanish_label_and_keeps_its_name(spanish):
    page = Parsed(markup(opened("lang=es&data=few")))
    assert "añadir estudio" in page.text
    assert "study" not in page.text
    assert ("data-feature", "study") in page.attributes
    assert ("data-feature", "estudio") not in page.attributes


def test_thousands_do_not_read_as_decimals(spanish):
    assert count(4096) == "4\N{NO-BREAK SPACE}096"
    page = Parsed(markup(opened("lang=es&data=crowd&tab=models"))).text
    assert count(4096) in page
    assert "4,096" not in page
