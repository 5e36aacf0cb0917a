"""What is remembered from one run to the next."""

from pathlib import Path

from grader.storage import memos
from grader.storage.memos import Memo, value_key
from grader.storage.yamlfile import parse_yaml
from support import write


def test_a_memo_keeps_what_the_last_run_used(tmp_path):
    first = Memo(tmp_path, "name", int)
    first.put(b"a", 1)
    first.put(b"b", 2)
    first.save()
    second = Memo(tmp_path, "name", int)
    assert second.get(b"a") == 1
    second.save()
    third = Memo(tmp_path, "name", int)
    assert (third.get(b"a"), third.get(b"b")) == (1, None)


def test_a_key_follows_the_values_even_where_they_cannot_be_packed():
    def values():
        nodes = [parse_yaml(text, Path("a")) for text in ("a: [1]", "a: [2]")]
        return [*nodes, "\udc80", "\udc81", 2**70, 2**71, Path("a"), Path("b"), [1, 2], [2, 1]]

    keys = [*map(value_key, values())]
    assert keys == [*map(value_key, values())]
    assert len(set(keys)) == len(keys)


def test_the_code_s_key_changes_with_a_template(tmp_path, monkeypatch):
    template = write(tmp_path / "grader/pages/page.html", "a")
    (tmp_path / "reference").mkdir()
    monkeypatch.setattr(memos, "_PACKAGE", tmp_path / "grader")
    before = memos.code_key.__wrapped__()
    write(tmp_path / "grader/__pycache__/a.pyc", "a")
    assert memos.code_key.__wrapped__() == before
    write(template, "ab")
    assert memos.code_key.__wrapped__() != before
