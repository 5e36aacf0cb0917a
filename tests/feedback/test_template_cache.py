"""Keeping compiled templates changes no page."""

import shutil

import pytest
from jinja2 import DictLoader, Environment

from grader.feedback.template_cache import template_cache


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def rendered(word, cache, text="{{ 1 | word }}"):
    """Jinja applies a filter to a constant as it compiles, so the word tells when that was."""
    pages = Environment(loader=DictLoader({"a": text}), bytecode_cache=cache)
    pages.filters["word"] = lambda _: word
    return pages.get_template("a").render()


def test_a_template_is_compiled_again_only_for_other_settings_or_another_text():
    assert rendered("first", template_cache("en")) == "first"
    assert rendered("second", template_cache("en")) == "first"
    assert rendered("third", template_cache("pt")) == "third"
    assert rendered("fourth", template_cache("en"), "{{ 2 | word }}") == "fourth"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-20]),
        lambda path: path.parent.chmod(0o777),
    ],
    ids=["emptied", "cut short", "open to others"],
)
def test_a_file_that_cannot_be_trusted_is_not_run(spoil, tmp_path):
    rendered("first", template_cache())
    [kept] = tmp_path.glob("grader/*/templates/*/*")
    spoil(kept)
    assert rendered("second", template_cache()) == "second"


def test_a_cache_that_cannot_be_written_costs_no_page(tmp_path):
    cache = template_cache()
    shutil.rmtree(tmp_path / "grader")
    assert rendered("first", cache) == "first"
