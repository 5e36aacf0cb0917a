"""The words of this package's templates. A blank stands for itself until a template fills it."""

from grader.model.messages import msg

WORDS = {
    "AC": msg("Accepted"),
    "WA": msg("Wrong answer"),
    "TLE": msg("Time limit exceeded"),
    "MLE": msg("Memory limit exceeded"),
    "OLE": msg("Output limit exceeded"),
    "RTE": msg("Run-time error"),
    "CE": msg("Compile error"),
    "JE": msg("Judge error (not the student's fault)"),
    "test": msg("test"),
    "verdict": msg("verdict"),
    "time": msg("time"),
    "memory": msg("memory"),
    "not_run": msg("Not run"),
    "passed": msg("{passed} of {size} passed", passed="{passed}", size="{size}"),
    "passed_tests": msg("Tests that passed"),
    "some_not_run": msg("Tests not run, as the score was settled: {count}.", count="{count}"),
    "limits": msg("Limits: {time} s and {memory} MiB a test.", time="{time}", memory="{memory}"),
    "compile_log": msg("The compiler's messages"),
    "stderr": msg("The end of its error output:"),
    "sample_input": msg("Sample input"),
    "sample_answer": msg("Sample answer"),
    "why": msg("What went wrong"),
    "small_input": msg("A small input on which it fails:"),
    "expected_output": msg("Expected output:"),
    "its_output": msg("Its output:"),
    "transcript": msg("Transcript (< the judge, > the submission):"),
    "source_code": msg("Source code"),
    "source_cut": msg("The source is too long, and only its start is shown."),
}
