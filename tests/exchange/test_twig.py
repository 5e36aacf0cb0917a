"""Twig is rendered as PHP would, or not at all."""

from types import SimpleNamespace

import pytest

from grader.exchange.coderunner.twig import Twig
from grader.model.errors import InputError


def rendered(template):
    return Twig("seed").render(template, {"v": [3, 1], "pet": SimpleNamespace(name="Rex")})


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("{{ pet.name|upper ~ v[0] }}\n", "REX3\n"),
        ("{{ 6 / 2 }} {{ 1 / 3 }} {{ -7 % 3 }} {{ -7 // 2 }}", "3 0.33333333333333 -1 -4"),
        ("{{ true }}|{{ false }}|{{ null }}|{{ 2.0 }}|{{ 1 and 5 }}", "1|||2|1"),
        ("{{ range(1, 3)|join(',') }} {{ range(3, 0, 2)|join }}", "1,2,3 31"),
        ("{% set s = 0 %}{% for x in v %}{% set s = s + x %}{% endfor %}{{ s }}", "4"),
        ("{% for x in v %}\n{{ x }}{% if not loop.last %},{% endif %}\n{% endfor %}", "3,1"),
        ("{% if '0' %}a{% elseif v|length >= 2 %}b{% else %}c{% endif %}", "b"),
        ("{{ {a: 'x/y', 'b': v}|json_encode }}", r'{"a":"x\/y","b":[3,1]}'),
        ("{{ pet|json_encode }} {{ {1: 'a'}[1] }}", '{"name":"Rex"} a'),
        ("a {{- max(v) -}} b{# nothing #}\n", "a3b"),
        ("{{ random(4, 4) }}{{ random(0) }}{{ random(['a']) }}", "40a"),
    ],
)
def test_what_twig_prints(template, text):
    assert rendered(template) == text


@pytest.mark.parametrize(
    "code",
    [
        *("STUDENT.username", "v", "v[-1]", "'1' == '01'", "not 1 == 2", '"#{v[0]}"', r"'\d'"),
        *("{(v): 1}|length", "v ? 1 : 2", "v|nothing", "1 / 0", "9 ** 99", "'a' * 9"),
        *("pet['name']", "pet|length", "pet|first", "True", "not 0 ~ 1", "{0: 'a'}|json_encode"),
        *("{1.5: 'a'}|length", "1 }} {#~ a #}{{ 1", "1 }}{# a ~#} {{ 1", "1 }}{# a +#}{{ 1"),
        *("v.__class__", "(" * 2000 + "1" + ")" * 2000, "9" * 5000),
    ],
    ids=lambda code: code[:20],
)
def test_what_might_differ_is_refused(code):
    with pytest.raises(InputError, match=r"cannot be rendered here, at '\{\{"):
        rendered(f"first\nPrint {{{{ {code} }}}}")


@pytest.mark.parametrize(
    "template",
    [
        "{{ range(1, 10000000000)|length }}",
        "{% for a in range(1, 999) %}{% for b in range(1, 999) %}{% endfor %}{% endfor %}",
        "{% set s = 'a' %}{% for a in range(1, 99) %}{% set s = s ~ s %}{% endfor %}",
        "{% for a in range(1, 99) %}{% set v = [v, v] %}{% endfor %}",
        "{{ range(1, 9999)|join(range(1, 9999)|join) }}",
    ],
)
def test_work_and_size_are_bounded(template):
    with pytest.raises(InputError, match="passes the limit"):
        rendered(template)
