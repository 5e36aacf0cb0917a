"""Beginners' habits and exit statuses, which an exercise forgives and a package does not."""

from pathlib import Path

import pytest

import grader
from support import C_SUM, PYTHON_SUM, judge_text, make_exercise, write

SUM = "tests: [{input: 1 2, output: 3}]\n"
READ = "a, b = map(int, input().split())\n"


def c(body, *headers, before="", main="int main()"):
    includes = "".join(f"#include <{name}>\n" for name in ("stdio.h", *headers))
    return f"{includes}{before}\n{main} {{ {body} }}\n"


def java(body):
    return (
        "import java.util.*; public class A { public static void main(String[] x) throws Exception {\n"
        f"Scanner in = new Scanner(System.in); int a = in.nextInt(), b = in.nextInt();\n{body} }} }}\n"
    )


def verdict(language, text, settings=SUM, **options):
    result = judge_text(make_exercise(Path("ex"), settings, None), language, text, **options)
    print(result.message, result.compile_log, [test.stderr for test in result.tests])
    return result.verdict


# Each prints the answer, and then runs what stands in its {}.
ENDINGS = {
    "c": (c(C_SUM + "{}", "stdlib.h"), "return 1;", "abort();"),
    "python": (PYTHON_SUM + "{}", "exit('ValueError: fim')", "def f():\n class E(Exception): pass\n raise E\nf()"),
    "java": (java('System.out.println(a + b); System.err.print("x"); {}'), "System.exit(1);", "throw new Error();"),
    "javascript": ("console.log(3); {}", "console.error(new Error('x')); process.exit(1)", "throw 'oops'"),
    "pascal": ("var a, b: longint; begin read(a, b); writeln(a + b); {} end.", "halt(200)", "b := a div (b - 2); halt(b)"),
    "rust": ('fn main() { println!("3"); {} }', "std::process::exit(101)", 'panic!("x")'),
    "go": ('package main\nimport ("fmt"; "os")\nvar _ = os.Exit\nfunc main() { fmt.Println(3); {} }', "os.Exit(2)", 'panic("x")'),
}  # fmt: skip


@pytest.mark.parametrize("language", ENDINGS)
def test_a_chosen_status_is_forgiven_and_a_crash_is_not(language):
    text, *endings = ENDINGS[language]
    assert [verdict(language, text.replace("{}", each)) for each in endings] == ["AC", "RTE"]


def test_a_status_may_be_checked():
    assert verdict("python", PYTHON_SUM + "exit(1)", SUM + "exit_status: check\n") == "RTE"


def test_a_forgiven_status_leaves_the_output_to_decide():
    assert verdict("python", "print(4); exit(1)") == "WA"
    assert verdict("python", "exit('no input')") == "RTE"


PYTHON = {
    "a pause": (PYTHON_SUM + "input()", "AC"),
    "two on one line": (PYTHON_SUM + "input();input()", "AC"),
    "two calls on one line": ("def p(): input('.')\n" + PYTHON_SUM + "p(); p()", "AC"),
    "a needed read beside a pause": (PYTHON_SUM + "x = input(); input()\nif x: print(x)", "RTE"),
    "its own prompt": (PYTHON_SUM + "x = input('Até mais, 2 beijos')", "AC"),
    "a printed prompt": (PYTHON_SUM + "print('Pressione <ENTER> para sair...'); input()", "AC"),
    "a pause before the answer": (READ + "input('ver?')\nprint(a + b)", "AC"),
    "the answer as its prompt": (READ + "input(f'{a + b}\\nEnter para sair')", "AC"),
    "a function that pauses": ("def p(): input('.')\n" + PYTHON_SUM + "p()\np()", "AC"),
    "a handler around it all": (f"try:\n {PYTHON_SUM} input()\nexcept: print('erro')", "AC"),
    "counting lines": ("n = 2\nwhile 1:\n try: input(); n += 1\n except EOFError: break\nprint(n)\ninput()", "AC"),
    "the same with a bare except": ("n = 2\ndef r(): input()\ntry:\n while 1: r(); n += 1\nexcept: print(n)", "AC"),
    "a read that is needed": (PYTHON_SUM + "x = input()\nif x: print(x)", "RTE"),
    "a number that is needed": (PYTHON_SUM + "int(input())", "RTE"),
    "a hidden traceback": (PYTHON_SUM + "import sys; sys.tracebacklimit = 0; 1 / 0", "RTE"),
    "pausing forever": (PYTHON_SUM + "while True: input()", "RTE"),
    "a prompt that is no pause": ("input('n: ')\nprint(3)", "WA"),
    "text after a pause's words": (PYTHON_SUM + "print('Enter para sair: 4')", "WA"),
    "commands": ("import os, subprocess\nos.system('cls'); os.system('clear'); os.system('PAUSE')\nsubprocess.run(['cls'], check=True)\n" + PYTHON_SUM, "AC"),
    "escape codes": (READ + "print(f'\\033[H\\033[2J\\033[1;32m{a + b}\\033[m')", "AC"),
    "msvcrt": ("import os, msvcrt, subprocess\nmsvcrt.getch()\nprint(int(msvcrt.getch()) + int(input()))\nmsvcrt.getch()", "AC"),
    "a countdown": ("import time\nfor _ in range(30): time.sleep(1)\n" + PYTHON_SUM, "AC"),
    "a sleep that is measured": ("import time\nt = time.time(); time.sleep(0.05)\nprint(3 if time.time() - t > 0.04 else 0)", "AC"),
}  # fmt: skip


@pytest.mark.parametrize("name", PYTHON)
def test_python(name):
    assert verdict("python", PYTHON[name][0]) == PYTHON[name][1]


def test_a_long_sleep_is_not_for_effect():
    text = "import time; time.sleep(11)\n" + PYTHON_SUM
    assert verdict("python", text, SUM + "limits: {time_limit: 0.1}") == "TLE"


def test_a_traceback_shows_only_the_student_s_code():
    [test] = judge_text(make_exercise(Path("ex"), SUM, None), "python", READ + READ).tests
    assert "EOFError" in test.stderr and "usercustomize" not in test.stderr


def test_pypy():
    assert verdict("pypy", PYTHON["its own prompt"][0]) == "AC"


WINDOWS = c(
    'int a, b; char s[9], t[9]; SetConsoleOutputCP(CP_UTF8); system("cls"); clrscr(); getch();'
    "textcolor(RED); gotoxy(1, 1); while (!kbhit()); Sleep(9000); Sleep(9000);"
    'scanf_s("%s %d", s, sizeof s, &b); strcpy_s(t, sizeof t, s); a = atoi(strrev(t));'
    'printf_s("%d\\nPress any key to continue . . .", a + b); system("pause");'
    "while (getchar() != '\\n'); do { a = getchar(); } while (a != '\\n'); getch(); return;",
    "conio.h",
    "Windows.h",
    before="void gotoxy(short x, short y) { COORD c = {x, y};"
    "SetConsoleCursorPosition(GetStdHandle(STD_OUTPUT_HANDLE), c); }",
    main="void main()",
)


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_a_program_for_windows(language, problem):
    assert verdict(language, WINDOWS) == "AC"
    assert judge_text(problem, language, WINDOWS).verdict == "CE"


C = {
    "fflush(stdin) as on Windows": 'scanf("%d", &n); fflush(stdin); gets_s(s, 9);',
    "fflush(stdin) as on Linux": 'scanf("%d", &n); fflush(stdin); scanf("%*c%s", s);',
    "keys": 'scanf("%d", &n); getch(); s[0] = getch(); s[1] = getche();',
    "keys up to Enter": "scanf(\"%d\", &n); char *p = s, k; while ((k = getch()) != '\\r') *p++ = k;",
}


@pytest.mark.parametrize("name", C)
def test_reading_in_c(name):
    text = c(f'int n; char s[9] = ""; {C[name]} printf("%d %s", n, s);')
    assert verdict("c", text, 'tests: [{input: "7\\nab", output: 7 ab}]') == "AC"


def test_a_program_keeps_its_own_functions():
    own = "int n; int getch(void) { return ++n; } int delay = 1;"
    assert verdict("c", c('getch(); printf("%d", getch() + delay);', before=own)) == "AC"


def test_an_error_quotes_what_the_student_wrote():
    exercise = make_exercise(Path("ex"), SUM, None)
    log = judge_text(exercise, "c", c("getch(); oops;", "conio.h")).compile_log
    assert "getch(); oops;" in log and "conio" not in log and "grader" not in log


JAVA = {
    "pauses": ('new ProcessBuilder("cmd", "/c", "cls").inheritIO().start().waitFor(); in.nextLine(); in.nextLine();'
               "System.out.println(a + b); new Scanner(System.in).nextLine();", "AC"),
    "braceless bodies": ("System.out.println(a + b); in.nextLine(); if (a > (b)) in.next(); else in.nextLine();"
                         "for (int i = 0; i < 1; i++) in.nextLine(); do in.next(); while (a > b);"
                         "switch (a) { case 1: if (b > 0) in.nextLine(); default: in.next(); }", "AC"),
    "the value of a switch": ('String s = switch (a) { case 0 -> in.next(); default -> ""; };'
                              "System.out.println(a + b + s); switch (a) { default -> in.next(); }", "AC"),
    "a braceless loop that counts": ("try { for (;; b++) in.nextLine(); } catch (Exception e) { System.out.println(b); }", "AC"),
    "a cast read that is needed": ("System.out.println(a + b); in.nextLine(); String s; if (a > 0) s = (String) in.next();", "RTE"),
    "counting lines": ("try { for (;;) { in.nextLine(); b++; } } catch (Exception e) { System.out.println(b); }", "AC"),
    "a read that is needed": ("System.out.println(a + b); in.nextLine(); String s = in.nextLine(); System.out.print(s);", "RTE"),
}  # fmt: skip


@pytest.mark.parametrize("name", JAVA)
def test_java(name):
    assert verdict("java", java(JAVA[name][0])) == JAVA[name][1]


def test_pascal():
    text = "uses crt; var a, b: longint; begin clrscr; readln(a, b); writeln(a + b); delay(9000); readkey; readln end."
    assert verdict("pascal", text) == "AC"


def test_an_answer_may_hold_what_would_be_removed():
    settings = 'tests: [{input: 1, output: "\\e[1mPress any key"}]'
    assert verdict("python", "print('\\033[1mPress any key')", settings) == "AC"
    assert verdict("python", "print()", settings) == "WA"


def test_the_solution_has_the_same_habits():
    solution = WINDOWS.replace("clrscr();", 'printf("\\033[2J");')
    exercise = make_exercise(Path("ex"), "tests: [{input: 1 2}]\n", solution, "solucao.c")
    assert grader.judge(exercise, write("a.py", PYTHON_SUM)).verdict == "AC"


def test_prompts_are_still_found():
    body = (
        'int a; char b[9]; printf("\\033[2JNota 1: "); scanf("%d", &a); fflush(stdin);'
        'printf("\\033[2JNota 2: "); gets_s(b, 9); printf("%d\\nAperte ENTER", a + atoi(b)); getchar();'
    )
    settings = 'compare: numbers\ntests: [{input: "5\\n6", output: 11}]'
    assert verdict("c", c(body, "stdlib.h"), settings) == "AC"


def test_our_additions_pass_a_problem_s_strict_flags():
    text = c(
        'int a; scanf_s("%d", &a); Sleep(1); printf("3"); getch(); return 0;',
        "conio.h",
        "windows.h",
    )
    assert verdict("c", text, SUM + "flags: {c: -Wall -Wextra -Werror -ansi -pedantic}") == "AC"


def test_habits_may_be_refused():
    assert verdict("python", PYTHON_SUM + "input()") == "AC"
    assert verdict("python", PYTHON_SUM + "input()", SUM + "habits: false\n") == "RTE"
