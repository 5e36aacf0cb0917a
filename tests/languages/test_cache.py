"""The cache and the warm-ups make things quicker, and change no verdict."""

import os
import re
import subprocess
import time
from pathlib import Path

import pytest
from msgspec import structs

import grader
from grader.languages.gcc import compile_program
from grader.languages.linking import needs_dynamic_linking
from grader.languages.sources import Source
from grader.storage.entries import Lease, note_added, trim
from grader.storage.files import digest
from support import (
    C_SUM,
    GRADER,
    LANGUAGES,
    TESTS,
    c_program,
    files_under,
    judge_text,
    make_problem,
    need,
    run,
    wait_for,
    write,
)

BITS = "#include <bits/stdc++.h>\n"
MAIN = "int main() { int a, b; std::cin >> a >> b; std::cout << a + b; }\n"
MIB = 1 << 20


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/grader/v1"


def entries_in(cache):
    return {path.name for path in (cache / "builds").iterdir()}


def builds(cache):
    """Those of programs, as against what was prepared for building them."""
    return {path.parents[1].name for path in cache.glob("builds/*/*/main")}


@pytest.mark.parametrize(
    ("before", "applies"),
    [
        ("", True),
        ("\n// nome: Ana\n/* lista\n * 1 */  ", True),
        ("#define NDEBUG\n", False),
        ('#pragma GCC optimize("O3")\n', False),
        ("#include <cstdio>\n", False),
        ("// ", False),
        ("/* ", False),
        ("// continued \\\n", False),
        ("/* a */ int x; /* b */\n", False),
    ],
)
def test_the_header_applies_only_where_nothing_comes_before_it(before, applies):
    assert bool(re.search(LANGUAGES["cpp"].warm_up.when, before + BITS + MAIN)) == applies


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (f'#define NDEBUG\n{BITS}#include <cassert>\nint main() {{ assert(0); puts("3"); }}', "AC"),
        (
            f"{BITS}{BITS}#define int long long\nsigned main() {{ std::cout << sizeof(int) - 5; }}",
            "AC",
        ),
        (
            '#include <cstdio>\nnamespace std { int vector = 3; }\nint main() { printf("%d", std::vector); }',
            "AC",
        ),
        ("#include <cstdio>\nint main() { std::vector<int> forgot_its_header; }", "CE"),
    ],
    ids=["macro before", "macro after", "a name of the library", "never included"],
)
def test_a_program_means_the_same_with_the_header_ready(text, verdict, problem):
    assert judge_text(problem, "cpp", BITS + MAIN).verdict == "AC"
    assert judge_text(problem, "cpp", text).verdict == verdict


def test_the_header_changes_no_byte_of_the_program(problem, shared_folder):
    text = (TESTS / "plain/estojo/plain.cpp").read_text()
    mark = os.urandom(8).hex()
    judge_text(problem, "cpp", BITS + MAIN)
    for warm_up in ("{}", "{cpp: {warm_up: null}}"):
        write("config.yaml", f"languages: {warm_up}")
        judge_text(problem, "cpp", f'{text}const char *mark = "{mark}";')
    built = shared_folder.glob("cache/grader/v1/builds/[!.]*/*/main")
    programs = (path.read_bytes() for path in built if path.is_file())
    with_header, without = (program for program in programs if mark.encode() in program)
    assert with_header == without


def test_a_system_with_no_static_libraries_links_dynamically(problem, tmp_path):
    lacking = 'case "$*" in *-static*) echo "ld: cannot find -lc" >&2; exit 1;; esac'
    write(tmp_path / "tool/bin/gcc", f'#!/bin/sh\n{lacking}\nexec /usr/bin/gcc "$@"\n').chmod(0o755)
    source = write("a.c", c_program(C_SUM))
    assert run("judge", problem, source, env={"PATH": f"{tmp_path}/tool/bin"}).returncode == 0


def test_the_header_is_really_used(isolating_tier, problem, monkeypatch):
    # -H makes the compiler list what it reads, with "!" before a precompiled header. In
    # config.yaml, it would call for another header than the one that the shipped flags make.
    def listing(sandbox, job):
        return compile_program(sandbox, structs.replace(job, words=[*job.words, "-H"]))

    monkeypatch.setattr("grader.languages.build.compile_program", listing)

    def used():
        text = f"{BITS}{MAIN}// {os.urandom(8).hex()}"
        return judge_text(problem, "cpp", text, isolation=isolating_tier).compile_log.startswith(
            "! "
        )

    assert wait_for(used)  # Another worker may be making it.


@pytest.mark.parametrize("broken", ["flags: [-no-such-flag]", "use: [-no-such-flag]"])
def test_a_broken_warm_up_is_never_a_ce(broken, problem, cache):
    write(
        "config.yaml",
        f"languages: {{c: {{warm_up: {{source: 'int main() {{}}', keep: main, {broken}}}}}}}",
    )
    assert judge_text(problem, "c", c_program(C_SUM)).verdict == "AC"
    assert builds(cache)


@pytest.mark.parametrize("how", ["use: [-c]", "save_as: copied"], ids=["shown", "copied"])
def test_a_compiler_cannot_change_a_warm_up(how, isolating_tier, problem, cache):
    script = (
        "[ -s main.txt ] && for f in {program}/made copied; do echo bad > $f; done; echo 3 > made"
    )
    words = f"'{script}'" if how.startswith("use") else f"-c, '{script}'"
    flags = "flags: [-c], " if how.startswith("use") else ""
    write(
        "config.yaml",
        f"languages: {{text: {{source: main.txt, compile: [sh, {words}], keep: [made], "
        f"run: [cat, '{{program}}/made'], warm_up: {{source: '', keep: made, {flags}{how}}}}}}}",
    )
    result = grader.judge(problem, write("a.txt", "x"), language="text", isolation=isolating_tier)
    assert result.verdict == "AC"
    assert len(entries_in(cache)) == 2
    assert b"bad\n" not in files_under(cache).values()


def test_a_build_is_reused_until_its_source_or_flags_change(problem, cache):
    def judged(text):
        assert judge_text(problem, "c", text).verdict == "AC"
        return len(builds(cache))

    assert [judged(c_program(C_SUM)), judged(c_program(C_SUM))] == [1, 1]
    assert judged(c_program(C_SUM + ";")) == 2
    write("config.yaml", "languages: {c: {compile: [gcc, main.c, -o, main]}}")
    assert judged(c_program(C_SUM)) == 3


def test_a_new_toolchain_builds_again(problem, cache, tmp_path):
    compiler = tmp_path / "tool/bin/mycc"
    write("config.yaml", f"languages: {{c: {{compile: [{compiler}, main.c, -o, main]}}}}")
    for answer, verdict in ((3, "AC"), (44, "WA")):
        write(compiler, f'#!/bin/sh\nexec gcc -DANSWER={answer} "$@"\n').chmod(0o755)
        assert judge_text(problem, "c", c_program('printf("%d", ANSWER);')).verdict == verdict


@pytest.mark.parametrize("damage", ["junk", "zeros", "removed"])
def test_it_survives_damage_to_every_file(damage, problem, cache):
    need("python")
    write(problem / "generators/plan.yaml", "groups: {secret: {tests: [{name: 2, input: 2 1}]}}")
    write(problem / "submissions/accepted/reference.py", "print(3)")
    problem.chmod(0o555)
    assert judge_text(problem, "c", c_program(C_SUM)).verdict == "AC"
    for path in filter(Path.is_file, list(cache.rglob("*"))):
        facts = path.stat()
        path.unlink()
        if damage != "removed":
            path.write_bytes(b"junk" if damage == "junk" else bytes(facts.st_size))
            os.utime(path, ns=(facts.st_atime_ns, facts.st_mtime_ns))
    result = judge_text(problem, "c", c_program(C_SUM))
    problem.chmod(0o755)
    assert (result.verdict, len(result.tests)) == ("AC", 2)


def test_runs_at_once_share_it_while_it_is_emptied(tmp_path, cache):
    problem = make_problem(tmp_path / "p", {f"secret/{n}": ("1 2\n", "3\n") for n in range(20)})
    sources = [write(f"{n}.c", c_program(C_SUM)) for n in range(3)] * 2
    command = [*GRADER, "judge", problem, *sources, "--jobs", "2"]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    while any(process.poll() is None for process in processes):
        trim(cache, 1)
        time.sleep(0.01)
    assert [process.returncode for process in processes] == [0] * 3


def test_the_oldest_entries_go_first_unless_in_use(cache):
    entries = [write(cache / f"builds/{n}/file", os.urandom(MIB)).parent for n in range(6)]
    lease = Lease(entries[0])
    for age, entry in enumerate(reversed(entries)):
        note_added(cache, entry)
        os.utime(entry, (1000 - age, 1000 - age))
    os.utime(write(cache / "builds/.partial-killed/file", "x").parent, (0, 0))
    trim(cache, 4 * MIB)
    assert entries_in(cache) == {"0", "4", "5"}
    del lease
    trim(cache, MIB)
    assert entries_in(cache) == set()


def test_judging_keeps_to_cache_size(problem, cache):
    old = write(cache / "builds/old/file", b"")
    with old.open("wb") as stream:
        os.posix_fallocate(stream.fileno(), 0, 257 * MIB)
    note_added(cache, old.parent)
    write("config.yaml", "cache_size: 256")
    assert run("judge", problem, write("a.c", c_program(C_SUM))).returncode == 0
    assert len(builds(cache)) == 1
    assert not old.exists()


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "cpp",
            "#include <iostream>\nint read[9], write[9];\n"
            + MAIN.replace("{", "{ std::ios::sync_with_stdio(false);"),
        ),
        ("c", f"#include <stdio.h>\nint n = 1, strlen[9];\nint main(void) {{ {C_SUM} }}"),
        ("c", f"#include <stdio.h>\n#define V free\nint V[9];\nint main(void) {{ {C_SUM} }}"),
    ],
)
def test_a_global_may_have_a_name_from_the_c_library(language, text, problem):
    result = judge_text(problem, language, text)
    assert result.verdict == "AC", result.compile_log


def test_other_programs_stay_static():
    def takes(text):
        return needs_dynamic_linking(Source(path=Path("a"), language=LANGUAGES["cpp"], text=text))

    assert takes("const char *s = \"{\"; char c = '('; int link[5];")
    assert not takes(
        f"{BITS}// read\nint read() {{ int time; }} struct A {{ int index; }};\n{MAIN}"
    )


def test_a_build_that_somebody_runs_is_never_replaced_under_them(problem, cache):
    source = c_program(C_SUM)
    judge_text(problem, "c", source)
    [program] = cache.glob("builds/*/*/main")
    lease = Lease(program.parent.parent)
    program.chmod(0o500)
    assert judge_text(problem, "c", source).verdict == "AC"
    assert program.exists()
    del lease


def test_an_altered_record_and_a_file_in_a_folder_s_place_are_mended(problem, cache):
    write(cache / "builds", "")
    judge_text(problem, "c", c_program(C_SUM))
    [record] = (cache / "builds" / name / "record" for name in builds(cache))
    record.write_bytes(record.read_bytes().replace(b'"log":""', b'"log":"AAAA"'))
    result = judge_text(problem, "c", c_program(C_SUM))
    assert (result.verdict, result.compile_log) == ("AC", "")


def test_an_edit_to_a_course_s_own_header_builds_again(problem, tmp_path):
    command = f"[gcc, -I{tmp_path}/course, main.c, -o, main]"
    write("config.yaml", f"languages: {{c: {{compile: {command}, readable: [{tmp_path}/course]}}}}")
    for answer, verdict in ((3, "AC"), (4, "WA")):
        write("course/course.h", f"#define ANSWER {answer}")
        source = c_program('printf("%d", ANSWER);', '#include "course.h"')
        assert judge_text(problem, "c", source).verdict == verdict


def test_a_warm_up_that_cannot_be_locked_is_done_without(problem, cache):
    write("config.yaml", "languages: {c: {warm_up: {source: 'int main(void) {}', keep: main}}}")
    (cache / f"warm-up-{digest('c')[:16]}.lock").mkdir(parents=True)
    assert judge_text(problem, "c", c_program(C_SUM)).verdict == "AC"
