import re
import string
from collections import Counter

import polib

from catalogue import PACKAGE, templates
from grader.model.messages import msg

ENTRIES = [entry for path in PACKAGE.glob("locale/pt/*.po") for entry in polib.pofile(str(path))]


def blanks(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def test_every_message_with_words_is_translated():
    translated = {entry.msgid for entry in ENTRIES if entry.msgstr and not entry.fuzzy}
    wordy = {t for t in templates() if re.search("[a-z]{2}", re.sub(r"\{\w+\}|MiB", "", t))}
    assert wordy - translated == set()


def test_no_translation_is_left_over():
    assert {entry.msgid for entry in ENTRIES if entry.comment != "click"} <= set(templates())


def test_no_message_is_translated_twice():
    assert [text for text, count in Counter(e.msgid for e in ENTRIES).items() if count > 1] == []


def test_blanks_agree():
    assert [text for text, given in templates().items() if blanks(text) != given] == []
    assert [e.msgid for e in ENTRIES if e.msgstr and blanks(e.msgid) != blanks(e.msgstr)] == []


def test_a_message_is_rendered_for_its_reader_and_arguments_stay_text():
    message = msg("{exception} (line {line})", exception="{line}", line=0.25)
    assert (message.render("en"), message.render("pt-BR")) == (
        "{line} (line 0.25)",
        "{line} (linha 0,25)",
    )
