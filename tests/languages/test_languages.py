"""Each language's verdicts and explanations, with its real toolchain."""

import os
import shutil
import sys

import pytest

from support import (
    LANGUAGES,
    PYTHON_SUM,
    QUICK_LANGUAGES,
    USER_S_PATH,
    c_program,
    edit,
    judge_text,
    need,
    run,
    run_json,
    write,
)


def java(body, members=""):
    main = f"public static void main(String[] args) throws Exception {{\n{body} }}"
    return f"import java.util.*; public class A {{ {members} {main} }}"


def go(body, before=""):
    return f'package main; import "fmt"; {before}\nfunc main() {{ {body} }}'


def cpp(body, before=""):
    return f"#include <cstdio>\n#include <vector>\n{before}\nint main() {{ {body} }}"


PYTHONS = [
    ("AC", "", "import os; print(2 + int(os.environ['ONLINE_JUDGE'])); exit()"),
    ("AC", "", "import os; os.system('cls'); print(3)"),
    ("AC", "", "try: [0] * 10**12\nexcept MemoryError: print(3)"),
    ("AC", "", "for _ in range(300): junk = bytearray(b'x') * (2 << 20)\nprint(3)"),
    ("AC", "", "import sys, threading; sys.setrecursionlimit(10**6); threading.stack_size(1 << 27)\n"
     "def down(n): return 3 if n == 0 else down(n - 1)\n"
     "threading.Thread(target=lambda: print(down(50000))).start()"),
    ("CE", "answer.py", "if True:\nprint(1)"),
    ("RTE", "ZeroDivisionError: division by zero (line 2)", "def f():\n    return 1 / 0\nf()"),
    ("RTE", "exit status 1", "print(3); raise SystemExit(1)"),
    ("RTE", "KeyError", "import sys; print('no MemoryError yet', file=sys.stderr); {}[1]"),
    ("RTE", "IndexError", "import sys; print('MemoryError', file=sys.stderr); [][1]"),
    ("RTE", "IndexError", "import traceback\ntry: [0] * 10**12\nexcept MemoryError: traceback.print_exc()\n[][1]"),
    ("RTE", "OutOfMemoryError", "class OutOfMemoryError(Exception): pass\nraise OutOfMemoryError"),
    ("WA", "", "import sys; print('MemoryError', file=sys.stderr)"),
    ("WA", "", "import traceback\ntry: raise MemoryError\nexcept MemoryError: traceback.print_exc()\nprint(4)"),
    ("MLE", "256 MiB", "import threading; threading.Thread(target=lambda: print(len([0] * 10**11))).start()"),
    ("MLE", "256 MiB", "print(len([0] * 10**11))"),
    ("MLE", "256 MiB", "a = [bytearray(b'x') * (1 << 20) for _ in range(900)]"),
    ("OLE", "1 MiB", "while True:\n    try: print('x' * 999)\n    except OSError: pass"),
]  # fmt: skip
CASES = [
    *(("python", *case) for case in PYTHONS),
    *(("pypy", *case) for case in PYTHONS),
    ("c", "AC", "", c_program('system("pause"); printf("%d", ONLINE_JUDGE + 2);')),
    ("c", "RTE", "segmentation fault", c_program("int *volatile p = 0; return *p;")),
    ("c", "RTE", "division by zero", c_program("volatile int z = 0, n = 7; return n / z;")),
    ("c", "MLE", "asked for", c_program("volatile char *p = malloc(1L << 46); *p = 1;")),
    ("c", "CE", "global arrays", "volatile int a[100000][100000]; int main(void) { a[5][5] = 1; }"),
    ("c", "MLE", "256 MiB", c_program("volatile int a[100000000]; for (int i = 0; i < 1e8; i += 999) a[i] = 1;")),
    ("c", "AC", "", c_program('volatile int a[100000000]; a[7] = 3; printf("%d", a[7]);')),
    ("c", "AC", "", 'main() { char c = 255; printf("%d", c + 4); }'),
    ("c", "WA", "printed nothing", "int main(void) {}"),
    ("cpp", "AC", "", cpp('a[5] = ONLINE_JUDGE; printf("%d", a[5] + 2);', "volatile int a[250000000];")),
    ("cpp", "AC", "", cpp('printf("%d", f(1000000));', "int f(int n) { volatile char p[99] = {}; return n ? f(n - 1) + p[0] : 3; }")),
    ("cpp", "MLE", "recursion", cpp("return f(1);", "int f(int n) { volatile char p[10000]; p[0] = 1; return f(n + 1) + p[0]; }")),
    ("cpp", "MLE", "256 MiB", cpp("std::vector<long> v; for (long i = 0; i < 1e8; i++) v.push_back(i); return v[9];")),
    ("cpp", "MLE", "asked for", cpp("volatile long n = 1e13; return std::vector<long>(n)[n / 2];")),
    ("cpp", "RTE", "std::out_of_range", cpp("return std::vector<int>().at(1);")),
    ("cpp", "RTE", "1 == 2' failed (line 4)", cpp("assert(1 == 2);", "#include <cassert>")),
    ("cpp", "AC", "", cpp("char s[9]; std::cin >> (s + 1); std::cout << s[1] - '.';", "#include <iostream>")),
    ("cpp", "AC", "", cpp('printf("%d", std::popcount(7u));', "#include <bit>")),
    ("cpp", "RTE", "", cpp("fputs(\"terminate called after throwing an instance of 'std::bad_alloc'\\n\", stderr); return 1;")),
    ("cpp", "CE", "answer.cpp:4", cpp("int a = 1 return a;")),
    ("java", "AC", "", java('System.out.println(Boolean.getBoolean("ONLINE_JUDGE") ? f(200000) : 0);', "static int f(int n) { return n == 0 ? 3 : f(n - 1); }")),
    ("java", "AC", "", java("byte[] a = new byte[170 << 20]; Arrays.fill(a, (byte) 3); System.out.println(a[9]);")),
    ("java", "AC", "", java("int[][] live = new int[1000][]; for (int i = 0; i < 9000; i++) live[i % 1000] = new int[30000]; System.out.println(3);")),
    ("java", "MLE", "256 MiB", java("List<long[]> all = new ArrayList<>(); for (;;) all.add(new long[1 << 17]);")),
    ("java", "MLE", "256 MiB", java("new Thread(() -> System.out.println(new long[1 << 30].length)).start();")),
    ("java", "RTE", "ArithmeticException: / by zero (line 2)", java("System.out.println(1 / args.length);")),
    ("java", "RTE", "NumberFormatException: For input string: \"x\" (line 2)", java('Integer.parseInt("x");')),
    ("java", "WA", "after java.lang.IllegalStateException", java("new Thread(() -> { throw new IllegalStateException(); }).start();")),
    ("java", "RTE", "ArithmeticException", java('System.err.println("Caused by: java.lang.OutOfMemoryError"); int a = 1 / args.length;')),
    ("java", "WA", "", java("new Exception(new OutOfMemoryError()).printStackTrace();")),
    ("java", "WA", "", java('System.err.println("Exception in thread \\"main\\" java.lang.OutOfMemoryError");')),
    ("java", "CE", "answer.java:2", java("int a = ;")),
    ("java", "CE", "main(String[] args)", "class A { void run() {} }"),
    ("javascript", "AC", "", "const f = n => n ? f(n - 1) : 2; console.log(f(200000) + +process.env.ONLINE_JUDGE);"),
    ("javascript", "AC", "", "require('readline').createInterface({input: process.stdin}).on('line', () => console.log(3));"),
    ("javascript", "AC", "", "const live = []; for (let i = 0; i < 4000; i++) live[i % 500] = Array(25000).fill(1.5); console.log(3);"),
    ("javascript", "MLE", "256 MiB", "const a = []; for (;;) a.push(Array(1e6).fill(1.5));"),
    ("javascript", "RTE", "(line 2)", "let a = null;\na.b;"),
    ("javascript", "RTE", "TypeError", "console.error('RangeError: Array buffer allocation failed'); null.a;"),
    ("javascript", "CE", "SyntaxError", "let = = 1;"),
    ("pascal", "AC", "", "begin {$ifdef ONLINE_JUDGE} writeln(3) {$endif} end."),
    ("pascal", "AC", "", "function f(n: longint): longint; begin if n = 0 then f := 3 else f := f(n - 1) + 0 * n end; begin writeln(f(1000000)) end."),
    ("pascal", "MLE", "256 MiB", "var a: array of int64; begin setlength(a, 10000000000000) end."),
    ("pascal", "RTE", "Runtime error 200", "var z: longint; begin z := 0; writeln(7 div z) end."),
    ("pascal", "CE", "answer.pas(1,", "begin writeln(x) end."),
    ("rust", "AC", "", 'fn main() { if cfg!(ONLINE_JUDGE) { std::thread::spawn(|| println!("3")).join().unwrap() } }'),
    ("rust", "MLE", "256 MiB", 'fn main() { println!("{}", vec![1u8; 1 << 45][std::env::args().count()]) }'),
    ("rust", "RTE", "the index is 1 (line 2)", 'fn main() {\nprintln!("{}", vec![1][std::env::args().count()]) }'),
    ("rust", "WA", "", 'fn main() { eprintln!("memory allocation of 8 bytes failed") }'),
    ("rust", "CE", "answer.rs:1", "fn main() { let a: i32 = (); }"),
    ("go", "AC", "", go("var live [100][]int; for i := 0; i < 1000; i++ { live[i%100] = make([]int, 1<<17); for j := range live[i%100] { live[i%100][j] = 3 } }; fmt.Println(live[5][5])")),
    ("go", "MLE", "256 MiB", go("fmt.Println(len(make([]byte, 1<<38)))")),
    ("go", "RTE", "index out of range [1] with length 0 (line 2)", go("var a []int; fmt.Println(a[1])")),
    ("go", "CE", "answer.go:2", go("fmt.Println(x)")),
]  # fmt: skip


@pytest.mark.parametrize("language", QUICK_LANGUAGES)
def test_the_example_passes(language, tier, problem):
    result = judge_text(problem, language, LANGUAGES[language].example, isolation=tier)
    assert (result.verdict, result.language, result.isolation) == ("AC", language, tier)


@pytest.mark.parametrize(
    ("language", "verdict", "words", "program"),
    CASES,
    ids=[f"{case[0]}-{case[1]}-{number}" for number, case in enumerate(CASES)],
)
def test_verdicts(language, verdict, words, program, problem):
    result = judge_text(problem, language, program)
    assert result.verdict == verdict, (str(result.message), result.compile_log, result.tests)
    assert words in f"{result.message}\n{result.compile_log}"


def test_node_loses_no_output_at_exit(problem):
    edit(problem / "problem.yaml", "output: 1", "output: 8")
    program = "process.stdout.write(' '.repeat(7e6)); console.log(3); process.exit(0);"
    assert judge_text(problem, "javascript", program).verdict == "AC"


def test_threads_start_under_a_limit_beyond_the_machine_s_memory(problem):
    body = 'pthread_t t; printf("%d", 3 + pthread_create(&t, 0, (void *(*)(void *))pause, 0));'
    assert judge_text(problem, "c", c_program(body), memory_limit=1 << 20).verdict == "AC"


def test_a_low_hard_limit_on_the_stack_is_a_warning(problem):
    capped = ["sh", "-c", 'ulimit -s 8192; exec "$@"', "sh"]
    assert "ulimit -Hs" in run("judge", problem, write("a.py", PYTHON_SUM), prefix=capped).stderr


def test_a_language_is_one_entry_in_the_settings(problem):
    if not shutil.which("perl"):
        pytest.skip("no perl")
    write(
        "config.yaml",
        "languages:\n  perl:\n    extensions: [.pl]\n    source: main.pl\n"
        "    compile: [perl, -c, main.pl]\n    run: [perl, '{program}/main.pl']\n",
    )
    assert run_json("judge", problem, write("a.pl", "print 3"))["verdict"] == "AC"
    assert run_json("judge", problem, write("a.pl", "print (3"))["verdict"] == "CE"


def test_a_shim_is_resolved_to_the_real_toolchain(isolating_tier, problem, tmp_path):
    choice = write(tmp_path / "manager/chosen", sys.executable)
    shim = write(tmp_path / "manager/shims/python3", f'#!/bin/sh\nexec "$(cat {choice})" "$@"\n')
    shim.chmod(0o755)
    path = {"PATH": f"{shim.parent}:{os.environ['PATH']}"}
    source = write("a.py", f"import sys\nassert sys.version == {sys.version!r}\n{PYTHON_SUM}")
    result = run_json("judge", problem, source, "--isolation", isolating_tier, env=path)
    assert result["verdict"] == "AC"


def test_the_python_on_the_user_s_own_path_works(problem):
    """The other tests put version managers and virtual environments last."""
    source = write("a.py", PYTHON_SUM)
    assert run_json("judge", problem, source, env={"PATH": USER_S_PATH})["verdict"] == "AC"


@pytest.mark.parametrize(
    "override",
    ["compile: [gcc, main.c, -o, main, -labsent]", "run: [sh, -c, 'exit 9']"],
    ids=["compiler", "runtime"],
)
def test_a_broken_toolchain_is_je_and_not_a_zero(override, problem):
    need("c")
    write("config.yaml", f"languages:\n  c:\n    {override}\n")
    done = run("judge", problem, write("a.c", LANGUAGES["c"].example))
    assert done.returncode == 3
    assert "C does not work on this machine" in done.stdout
    assert "0/100" not in done.stdout


def test_a_damaged_build_is_made_again(problem, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert judge_text(problem, "c", LANGUAGES["c"].example).verdict == "AC"
    [binary] = (tmp_path / "cache").rglob("main")
    binary.chmod(0o755)
    binary.write_bytes(b"junk")
    assert judge_text(problem, "c", LANGUAGES["c"].example).verdict == "AC"
