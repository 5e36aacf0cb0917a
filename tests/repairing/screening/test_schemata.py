import pytest

from grader.repairing.screening.c_copies import defined_names
from grader.repairing.screening.dialects import C_FAMILY, JAVA
from grader.repairing.screening.java import guarded
from grader.repairing.screening.schemata import Schemata, SiteKind, common_base

C = """\
#define N 5
int main(void) {
    int i, sum = 0;
    for (i = 0; i < N; i++)
        if (i % 2) sum += i; /* odd */
    switch (sum) {
    case 4: puts("{"); break;
    }
    rep(j, 3) { sum--; }
    return sum;
}
"""


@pytest.mark.parametrize(
    ("old", "new", "kind", "text"),
    [
        ("i < N", "i <= N", SiteKind.CONDITION, "i <= N"),
        ("sum--;", "", SiteKind.STATEMENT, ""),
        ('puts("{");', 'puts("}");', SiteKind.STATEMENT, 'puts("}");'),
        ("    return", "    sum++;\n    return", SiteKind.STATEMENT, "sum++;\n    return sum;"),
        ("return sum", "int t = sum; return t", SiteKind.TAIL, "int t = sum; return t;"),
        ("case 4", "case 5", SiteKind.STATEMENT, '/* odd */\n    switch (sum) {\n    case 5: puts("{"); break;\n    }'),
        ("/* odd */", "else i++;", SiteKind.STATEMENT, "for (i = 0; i < N; i++)\n        if (i % 2) sum += i; else i++;"),
    ],
)  # fmt: skip
def test_a_variant_repeats_only_the_smallest_part_that_can_be_switched(old, new, kind, text):
    variant = Schemata(C, C_FAMILY).variant_of(C.replace(old, new))
    assert (variant.site.kind, variant.text) == (kind, text)


@pytest.mark.parametrize(
    ("old", "new"), [("N 5", "N 6"), ("sum--; }", "sum--;"), ("odd */", "odd"), ("sum--;", "sum--")]
)
def test_a_change_outside_functions_or_of_their_structure_has_no_site(old, new):
    assert Schemata(C, C_FAMILY).variant_of(C.replace(old, new)) is None


def test_in_java_a_variant_that_may_leave_a_variable_unset_holds_its_declaration():
    text = "class A { void f() { int a; a = 1; g(a); } }"
    schemata = Schemata(text, JAVA)
    assert schemata.variant_of(text.replace("a = 1;", "a = 2;")).text == "a = 2;"
    assert schemata.variant_of(text.replace("a = 1; ", "")).text == "int a; g(a);"


def test_the_base_holds_the_change_that_all_candidates_share():
    lead = C.replace("N 5", "N 6")
    texts = [lead.replace(old, str(n)) for old in ("0;", "2)", "3)") for n in range(10, 14)]
    assert common_base(texts, C) == lead
    assert common_base(texts[:2], C) == C


def test_a_copy_renames_what_it_defines_and_not_what_it_only_declares():
    text = """
        #define M 3
        typedef struct node { int x; } Node; enum { A = M, B }; extern int errno;
        int abs(int), v[M] = {1, A}, n = M * 2, (*pick)(int);
        static double mean(Node *p) { int local; return 0; }
    """
    assert defined_names(text) == {"node", "Node", "A", "B", "v", "n", "pick", "mean"}


def test_guards_keep_line_numbers_and_leave_strings_and_a_call_of_super_first():
    text = 'class A {\nA() { super(); }\nvoid f() {\nwhile (true);\nSystem.exit("System.exit");}}'
    lines = guarded(text).replace("grader_screen.GraderScreen.", "").split("\n")
    assert lines[1:] == [
        "A() { super(); }",
        "void f() {guard();",
        "while (true){guard();;}",
        'exit("System.exit");}}',
    ]
