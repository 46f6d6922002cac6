from string import Formatter

import polib

from featrace.lab.session import Upload
from featrace.messages import LOCALE, _
from tests.races import act, markup, opened
from tools.messages import template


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
    assert 'href="#data=most&amp;lang=es"' in markup(opened("lang=es&tab=lesson"))


def test_a_raced_tables_notes_follow_a_change_of_language(request):
    controller = opened("tab=data")
    rows = "".join(f"{n * 7 % 11},5,{n * n % 13}\n" for n in range(30))
    controller.load(Upload("flat.csv", "x,flat,y\n" + rows))
    english = act(controller, "race-table").scene.race.dataset.set_aside["flat"]
    request.getfixturevalue("spanish")
    controller.retell()
    assert controller.scene.race.dataset.set_aside["flat"] == _(english) != english
