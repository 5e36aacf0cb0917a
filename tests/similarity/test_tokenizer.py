"""Tokenising in the sandbox, and what is remembered of it."""

import pytest

from grader.judging import parser_runs
from grader.model.progress import Progress
from grader.similarity import tokenizer
from grader.similarity.dialects import dialect_of
from grader.similarity.tokenizer import Tokenizer

PYTHON = dialect_of("python")
TEXT = '\ufeffimport os\r\ndef f(ação):\r\n    """Soma."""\r\n    return ação + len("a # b")  # fim\r\n'


@pytest.fixture
def key(tmp_path):
    return str(tmp_path)


def tokenised(context, key, text=TEXT):
    reader = Tokenizer(context, key)
    reader.prepare([text], PYTHON)
    reader.save()
    return reader.tokens(text, PYTHON)


def test_a_second_run_parses_only_what_is_new(session, key, monkeypatch):
    first = tokenised(session, key)
    assert first.words == ["def", "f", "ação", ":", "return", "ação", "+", "len"]
    assert [first.text[start:end] for start, end in first.comments] == ['"""Soma."""', "# fim"]
    assert [first.text[start:end] for start, end in first.strings] == ['"a # b"']
    parsed = []
    monkeypatch.setattr(
        tokenizer, "call_parser", lambda _, calls, **__: parsed.extend(calls) or [[]]
    )
    assert tokenised(session, key) == first
    tokenised(session, key, "x = 1")
    assert [text for text, *_ in parsed] == ["x = 1"]


def test_a_parser_that_cannot_start_is_a_warning_and_is_not_remembered(session, key, monkeypatch):
    warnings, progress = [], Progress()
    progress.warn = warnings.append
    with monkeypatch.context() as patch:
        patch.setattr(parser_runs, "MEMORY_MIB", 2)
        assert "os" in tokenised(session.with_progress(progress), key).words
    assert ["could not be parsed" in str(each) for each in warnings] == [True]
    assert "os" not in tokenised(session, key).words
