"""Projects in C# and Kotlin, with what their IDEs add."""

import pytest
from downloads import C, read, unsettled

ATTRIBUTE = '[assembly: System.Reflection.AssemblyTitle("Soma")]'


@pytest.mark.parametrize(
    "files",
    [
        {
            "Program.cs": "Console.WriteLine(3);",
            "Soma.csproj": "<Project/>",
            "App.config": "<configuration/>",
            "Properties/AssemblyInfo.cs": ATTRIBUTE,
            "obj/Debug/net8.0/Soma.AssemblyInfo.cs": ATTRIBUTE,
        },
        {
            "src/main/kotlin/Main.kt": "fun main() = println(3)",
            "src/test/kotlin/MainTest.kt": "class MainTest { @Test fun soma() {} }",
            "out/production/soma/META-INF/soma.kotlin_module": "?",
        },
    ],
)
def test_only_the_student_s_program_is_an_attempt(files):
    inside = {f"ana/soma/{name}": text for name, text in files.items()}
    intake = read(inside | {"bia/soma.c": C}, ["soma"])
    assert [each.path for each in intake.sources] == [next(iter(inside)), "bia/soma.c"]
    assert unsettled(intake) == {}
