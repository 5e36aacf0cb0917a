"""Our own colouring of C and C++, held against that of Pygments."""

import re

import pytest

from grader.feedback import listing
from grader.feedback.c_colours import c_tokens
from support import TESTS

ODD = r"""
  # include "a.h" // why
#define TWICE(x) /* both */ \
    ((x) / 2) // half
int main(void) { long x2 = -0x1FuL + 1'000 - 1.5e-3f * .5, byte_1 = x2-1; /* a
   b */ char c = '\'', *s = L"a\"//\
b"; // and \
more
  return x2 ? sizeof(size_t) : 07;
}
"""


def colours(text, language):
    marked = "\n".join(listing.listing_of(text, language).lines)
    parts = re.findall(r'<span class="(\w)">([^<]*)</span>|([^<]+)', marked)
    return [(each, name) for name, a, b in parts for each in a + b if not each.isspace()]


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_every_character_has_the_colour_that_pygments_gives(language, monkeypatch):
    texts = [ODD, *(each.read_text() for each in TESTS.parent.glob(f"problems/**/*.{language}"))]
    assert all(c_tokens(each, language) for each in texts)
    ours = [colours(each, language) for each in texts]
    monkeypatch.setattr(listing, "c_tokens", lambda *_: None)
    assert ours == [colours(each, language) for each in texts]


@pytest.mark.parametrize("text", ["#if 0\nint a;\n#endif", 'R"(")"', "/* a */ #define A"])
def test_what_is_rare_is_left_to_pygments(text):
    assert c_tokens(text, "cpp") is None
