"""Each speed-up is really used, and gives what the plain way gives."""

import os
import platform
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from msgspec import structs

import grader
from grader.judging import cases
from grader.judging.verdicts import needs_a_new_start
from grader.languages import compiler
from grader.languages.sources import Source
from grader.languages.speedups.headers import leading_headers
from grader.languages.speedups.java import parts_to_load
from grader.languages.speedups.linker.linking import Exports, link
from grader.model.limits import RunLimits
from grader.model.results import Verdict
from grader.sandbox.command import RunResult, Stop
from support import C_SUM, LANGUAGES, PYTHON_SUM, c_program, judge_text, make_problem, write

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="These are for x86-64.")


@pytest.fixture
def sums(tmp_path):
    return make_problem(
        tmp_path / "sums", {f"secret/{n}": (f"{n} 2\n", f"{n + 2}\n") for n in (1, 2)}
    )


@pytest.fixture
def seen(monkeypatch):
    """What the sandbox measured in each run of a test, and each compiler's command."""
    runs, commands = [], []
    after_run, run_once = cases._after_run, compiler._run_once

    def note_run(test, request, outcome, on_output):
        runs.append((request.executable.program, outcome.run_result))
        return after_run(test, request, outcome, on_output)

    def note_command(sandbox, job):
        commands.append(job.words)
        return run_once(sandbox, job)

    monkeypatch.setattr(cases, "_after_run", note_run)
    monkeypatch.setattr(compiler, "_run_once", note_command)
    return runs, commands


@pytest.fixture
def both_ways(sums, monkeypatch, seen):
    def judge(language, text):
        """Return the verdict on which they agree, and the quick way's program and first run."""
        results = []
        for plain in ("1", ""):
            monkeypatch.setenv("GRADER_PLAIN", plain)
            seen[0].clear()
            result = judge_text(sums, language, text, run_all=True)
            tests = [(t.verdict, t.message, t.stderr, t.output_digest) for t in result.tests]
            results.append(
                (result.verdict, re.sub(r"\S*/cc\w{6}\.o", "", result.compile_log), tests)
            )
            assert not (plain and any(p.library or run.zygote_kib for p, run in seen[0]))
        assert results[1] == results[0]
        return result.verdict, *(seen[0][0] if seen[0] else (None, None))

    return judge


READS = "total = sum(map(int, input().split()))\n"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (PYTHON_SUM, "AC"),
        (READS + "import builtins\nprint(total + hasattr(builtins, 'x'))\nbuiltins.x = 1", "AC"),
        (READS + "print(total)\nraise SystemExit(3)", "RTE"),
        (READS + "print(total)\nprint(1 / 0)", "RTE"),
        (READS + "import atexit\natexit.register(print, total)", "AC"),
        (READS + "import threading\nthreading.Timer(0.01, print, [total]).start()", "AC"),
        (READS + "out = open(1, 'w')\nout.write(str(total))", "AC"),
        (READS + "import sys\nprint(total)\nsys.stdout = sys.stderr", "AC"),
        (READS + "import sys\nprint(total)\nsys.stdout.close()", "AC"),
        (READS + "def f():\n    try: yield\n    finally: print(total)\ng = f()\nnext(g)", "AC"),
        (READS + "class A:\n    def __del__(self): print(total)\na = A()", "AC"),
        (READS + "import sys\nsys.setprofile(lambda f, *_: f.f_code.co_name == 'leave' and print(0))\nprint(total)", "AC"),
        (READS + "print(total)\ndel __file__\nexit(1)", "RTE"),
        ("import os, sys\nexit(repr((sys.path[1:], os.environ.get('PYTHONPATH'), sys.argv[1:])))", "RTE"),
        ("def f(n):\n    try: return f(n + 1)\n    except RecursionError: return n\nprint(f(0))", "WA"),
    ],
)  # fmt: skip
def test_a_forked_python_ends_as_a_new_one_does(text, verdict, both_ways):
    found, _, run_result = both_ways("python", text)
    assert found == verdict
    assert run_result.zygote_kib


def test_each_fork_draws_its_own_random_numbers_although_the_start_imported_random(tmp_path, seen):
    write(tmp_path / "draw/grader.yaml", "tests: [{input: 1, output: 2}, {input: 2, output: 3}]")
    text = "import multiprocessing, random, sys\nmultiprocessing.Manager\nsys.exit(str(random.random()))"
    result = judge_text(tmp_path / "draw", "python", text, jobs=1)
    assert all(run.zygote_kib for _, run in seen[0])
    assert len({float(test.stderr) for test in result.tests}) == 2


def test_so_does_each_fork_of_pytest(tmp_path):
    write(tmp_path / "draw/grader.yaml", "unit_tests: test_same.py")
    write(tmp_path / "draw/same.py", "def same(n): return n")
    write(
        tmp_path / "draw/test_same.py",
        "import pytest, random, same\n"
        "@pytest.mark.parametrize('_', 'ab')\n"
        "def test(_): assert same.same(random.random())",
    )
    source = write(tmp_path / "same.py", "def same(n): raise ValueError(n)")
    result = grader.judge(tmp_path / "draw", source, jobs=1)
    assert len({re.search(r"Error: (\S+)", str(test.message))[1] for test in result.tests}) == 2


def test_an_exit_status_counts_where_the_input_is_echoed(sums):
    (sums / "problem.yaml").write_text((sums / "problem.yaml").read_text() + "type: echo\n")
    assert judge_text(sums, "python", "raise SystemExit(3)").verdict == "RTE"


JAVA = """import java.util.*;
public class Main { enum Colour { RED, GREEN, BLUE, GREY } static int runs;
  public static void main(String[] args) throws Exception {
    Scanner in = new Scanner(System.in); int sum = in.nextInt() + in.nextInt() + runs++; %s } }"""


def test_a_forked_jvm_with_its_library_loaded_and_a_forked_javac(both_ways, seen):
    body = """Thread other = new Thread(() -> System.gc()); other.start(); other.join();
        List raw = new ArrayList(); raw.add("a" + sum); System.out.printf("%d%n", sum);
        if (sum == 4) throw new IllegalStateException();"""
    verdict, program, run_result = both_ways("java", JAVA % body)
    assert (verdict, bool(run_result.zygote_kib)) == ("RTE", True)
    assert (program.folder / "grader-start/parts").read_text() == "scanner,format,lambda,I"
    assert "unchecked" in program.log
    assert "grader_start.GraderJavac" in seen[1][-1] or "grader_start.GraderJavac" in seen[1][-2]


def test_a_forked_jvm_gives_the_same_identity_hash_codes(both_ways):
    body = 'System.out.println(new HashSet<>(Arrays.asList(Colour.values())) + "" + args);'
    verdict, _, run_result = both_ways("java", JAVA % body)
    assert (verdict, bool(run_result.zygote_kib)) == ("WA", True)


@pytest.mark.parametrize(
    ("code", "is_loaded"),
    [
        ("Map<String, Integer> m = new HashMap<>();", True),
        ("List<Colour> all = new ArrayList<>();", True),
        ("Map<Colour, Integer> m = new HashMap<>();", False),
        ("Set<int[]> s = new HashSet<>();", False),
        ("HashSet s = new HashSet();", False),
        ("args.hashCode();", False),
        ('System.setProperty("user.language", "pt");', False),
    ],
)
def test_java_loads_nothing_early_for_a_program_that_could_tell(code, is_loaded, tmp_path):
    source = Source(path=Path("Main.java"), language=LANGUAGES["java"], text=JAVA % code)
    assert bool(parts_to_load(source, tmp_path)) == is_loaded


@pytest.mark.parametrize(
    ("changes", "verdict", "expected"),
    [
        ({}, "WA", False),
        ({"exit_code": 1}, "RTE", False),
        ({"cpu_s": 0.4, "stopped": Stop.CPU}, "TLE", True),
        ({"cpu_s": 0.95}, "AC", True),
        ({"cpu_s": 1.05}, "TLE", True),
        ({"memory_kib": 60_000}, "AC", True),
        ({"exit_code": 1}, "MLE", True),
        ({"stopped": Stop.WALL}, "TLE", True),
        ({"exit_code": None, "signal": 6}, "RTE", True),
        ({"zygote_kib": 0}, "AC", False),
        ({"zygote_kib": 0, "exit_code": 1}, "RTE", True),
    ],
)
def test_which_forks_are_run_again_from_a_new_start(changes, verdict, expected):
    usual = RunResult(cpu_s=0.2, zygote_cpu_s=0.1, memory_kib=9000, zygote_kib=8000)
    limits = RunLimits(time_s=1, memory_mib=64)
    assert (
        needs_a_new_start(structs.replace(usual, **changes), Verdict(verdict), limits) == expected
    )


def test_a_fork_near_the_memory_limit_is_judged_by_a_new_start(problem, seen):
    text = f"kept = b'x' * (20 << 20)\n{PYTHON_SUM}"
    assert judge_text(problem, "python", text, memory_limit=32).verdict == "AC"
    assert [bool(run.zygote_kib) for _, run in seen[0]] == [True, False]


def test_only_a_new_start_times_a_long_run_and_those_after_it(sums, seen):
    text = f"import time\nwhile time.process_time() < 0.3: pass\n{PYTHON_SUM}"
    assert judge_text(sums, "python", text).verdict == "AC"
    assert [bool(run.zygote_kib) for _, run in seen[0]] == [True, False, False]


CPP = "#include <iostream>\n%s\nint main() { int a, b; std::cin >> a >> b; %s }\n"


@pytest.mark.parametrize(
    ("language", "text", "verdict", "is_quick"),
    [
        ("c", c_program(f"int (*f)() = strcmp; {C_SUM} return f(*all, \"a\") + (cbrt(a * 0.0) > 1);",
                        '#include <math.h>\nchar *all[] = {"a"};'), "AC", True),
        ("c", c_program(f'{C_SUM} *(volatile char *)"text" = 1;'), "RTE", True),
        ("c", c_program(f"{C_SUM} for (int i = 0; i < b * 9; i++) few[i] = set[i] = 7;",
                        "volatile int few[8], set[2] = {1};"), "AC", True),
        ("c", c_program(C_SUM, "__thread int own; void f(void) { own++; }"), "AC", False),
        ("c", c_program(f"{C_SUM} ttyname(0);"), "AC", False),
        ("c", c_program("missing();"), "CE", False),
        ("c", c_program(f"{C_SUM} return given != 1;",
                        "int given; __attribute__((constructor)) void f(int n, char **v) { given = n + !!v[n]; }"),
         "AC", True),
        ("cpp", "#include <cstdio>\n__attribute__((noinline)) int f() { std::puts(\"3\"); }\nint (*volatile p)() = f;"
                "\nint main() { p(); }", "RTE", True),
        ("cpp", CPP % ("#include <vector>\nstruct G { int v = 0; ~G() { std::cout << v; } } g;",
                       "try { std::vector<int>().at(a); } catch (std::exception &) { g.v = a + b; }"),
         "AC", True),
        ("cpp", CPP % ("#include <sstream>", "std::string s; std::cin >> s; getline(std::cin, s);"
                       "std::stringstream out; out << a + b; std::cout << out.str();"), "AC", True),
        ("cpp", CPP % ("#include <cstdlib>\nint n; void *operator new(size_t s) { n++; return malloc(s); }",
                       "std::runtime_error e(\"a\"); std::cout << a + b + !n;"), "AC", False),
    ],
    ids=["library", "constants", "overrun", "thread-local", "rare", "undefined", "constructor", "no-return",
         "throw", "strings", "new"],
)  # fmt: skip
def test_our_link_and_the_plain_one(language, text, verdict, is_quick, both_ways):
    found, program, _ = both_ways(language, text)
    assert (found, bool(program and program.library)) == (verdict, is_quick)


@pytest.mark.parametrize("plain", ["", "1"])
def test_two_files_share_equal_literals_and_one_calls_main(plain, problem, seen, monkeypatch):
    monkeypatch.setenv("GRADER_PLAIN", plain)
    folder = problem.parent / "program"
    write(
        folder / "main.c",
        c_program(
            f'if (!calls++) return menu(); if (word() != "yes" || wide != L"no") return 1; {C_SUM}',
            "int calls, menu(); char *word(); extern int *wide;",
        ),
    )
    write(
        folder / "menu.c",
        'int main(), ended, *wide = L"no"; char *word() { return "yes"; }\n'
        "int menu() { int status = main(); return status + ended++; }",
    )
    assert grader.judge(problem, folder).verdict == "AC"
    assert bool(seen[0][0][0].library) != bool(plain)


def test_a_program_whose_library_is_gone_is_built_again(problem, seen, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for _ in range(2):
        assert judge_text(problem, "c", c_program(C_SUM)).verdict == "AC"
        shutil.rmtree(seen[0][-1][0].library.folder.parent)


def test_a_script_that_is_deleted_between_tests_is_not_blamed(sums, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    after_run = cases._after_run

    def deleting(test, request, *others):
        shutil.rmtree(request.executable.program.folder, ignore_errors=True)
        return after_run(test, request, *others)

    monkeypatch.setattr(cases, "_after_run", deleting)
    monkeypatch.setattr(cases, "_QUICK_S", 0)  # No run waits behind another.
    assert judge_text(sums, "python", PYTHON_SUM, jobs=1).verdict == "JE"


def test_a_damaged_object_is_linked_or_declined_and_never_raises(tmp_path):
    source = write(
        tmp_path / "a.c", 'int n[9] = {1}, m[9]; int main() { return puts("a") + *n + *m; }'
    )
    subprocess.run(["gcc", "-w", "-O2", "-c", source, "-o", tmp_path / "a.o"], check=True)
    whole, rng = (tmp_path / "a.o").read_bytes(), random.Random(1)
    library = Exports(
        end=1 << 23, addresses={"puts": 1 << 22}, weak=frozenset(), reserved=frozenset()
    )
    assert link(library, "/library", [whole])
    assert not link(library, "/library", [whole, whole])
    declined = 0
    for _ in range(3000):
        damaged = bytearray(whole)
        for _ in range(3):
            damaged[rng.randrange(len(whole))] = rng.choice([0, 1, 8, 127, 255])
        made = link(library, "/library", [bytes(damaged)])
        assert made is None or len(made) < 1 << 20
        declined += made is None
    assert 0 < declined < 3000


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("// a\n#include <vector> // b\n/* c */\n# include<iostream>\nint x;\n#include <map>\n", "vector iostream"),
        ("#include <iostream>\n#define int long\n#include <vector>\n", "iostream"),
        ('#include "mine.h"\n#include <iostream>\n', ""),
        ("#include <cassert>\n#include <iostream>\n", ""),
        ("// continued \\\n#include <iostream>\n", ""),
        ("#include <iostream> int x;\n", ""),
    ],
)  # fmt: skip
def test_the_headers_that_may_be_precompiled(text, names):
    assert leading_headers(text) == set(names.split())


def test_a_set_of_headers_is_precompiled_for_its_third_source_in_any_order(problem, seen):
    def is_used(*names):
        includes = "".join(f"#include <{name}>\n" for name in names)
        text = f"{includes}int main() {{ {C_SUM} }} // {os.urandom(8).hex()}"
        assert judge_text(problem, "cpp", text).verdict == "AC"
        return "-include" in seen[1][-1]

    names = ["cstdio", "utility", "cfloat"]
    assert [is_used(*names), is_used(*names[::-1]), is_used(*sorted(names))] == [False, False, True]
