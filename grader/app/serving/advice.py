"""Rewording faults and warnings for a teacher who has only a browser."""

import re

from msgspec import structs

from grader.app.session import Session
from grader.model.messages import Message, msg
from grader.storage.entries import ARCHIVES

_ASK = msg("Tell whoever runs this server.")
# By a part of the message that each replaces. An empty blank is filled from that message's own.
REWORDED = {
    "{assumption} {option} sets another.": msg("{assumption}", assumption=""),
    "If that is intended, run: grader generate": msg(
        "The tests differ from {path}, first at {name}. If that is intended, open the plan in "
        "the problem's files, and save it.",
        path="",
        name="",
    ),
    "package. First run: grader import": msg(
        "{path} is a {system} package. Download it, and upload that zip in Exercises.",
        path="",
        system="",
    ),
    "move this file out, run 'grader import'": msg(
        "A folder of tests has no settings but those of a grader.yaml at its top. For others, "
        "upload the tests without this file, and put them in the problem.yaml that they get."
    ),
    "looks like a checker, which a folder of tests": msg(
        "{path} looks like a checker, which a folder of tests cannot run. Upload the tests "
        "without it, and then add it to their files, in output_validator/.",
        path="",
    ),
    "or pass --language.": msg(
        "{path}: no language has the extension '{extension}'. Rename the file to end in one of "
        "{known}.",
        path="",
        extension="",
        known="",
    ),
    "Add it, or pass {option}.": msg(
        "it has no '{key}'. Give the limits when you upload it.", key=""
    ),
    "{seconds} s (--time-limit)": msg("{seconds} s", seconds=""),
    "{mib} MiB (--memory-limit)": msg("{mib} MiB", mib=""),
    "or import again with those options.": msg(
        "init.yml holds no limits, so these were assumed: {limits}. Copy the real ones from the "
        "problem's page into problem.yaml.",
        limits="",
    ),
    "so 'grader statement' cannot show it": msg(
        "{path} is not in Markdown, so the problem's page cannot show it: {cause}.",
        path="",
        cause="",
    ),
    "nor an .xml or .cases file": msg(
        "{path} is not a zip, a bank in .xml, a .cases file or a list in .yaml. Zip the "
        "problem's folder, and send that.",
        path="",
    ),
    "To see the problems, run: grader list": msg("There is no problem '{name}'.", name=""),
    "Run: grader doctor": msg("The sandbox failed ({cause}). {ask}", cause="", ask=_ASK),
    "or pass --jobs 1.": msg(
        "Something outside grader killed the program (signal {number}). The machine may be short "
        "of memory. {ask}",
        number="",
        ask=_ASK,
    ),
    "Install PyPy (sudo apt install pypy3)": msg(
        "the accepted solution {name} is also too slow on CPython, so the time limit is probably "
        "meant for PyPy. Give Python more time under 'allowances' in grader.yaml",
        name="",
    ),
}
# The same for the exercise's form, which has no keys and no YAML.
IN_THE_FORM = {
    "the exercise needs a test that is worth points": msg(
        "Give at least one test some points. Examples are worth nothing."
    ),
    "this test has no answer, and the exercise has no solution": msg(
        "This test has no answer. Type one, or write a solution that gives it."
    ),
    "this test gives only part of its answer": msg(
        "This is only part of the answer. Type what the function returns and, on lines such as "
        "v = [3], each argument that it changes. Or leave it all to the solution."
    ),
    "the tests' code must be in one language": msg(
        "The tests' code must be in one language, which is the solution's: Python, C, C++, Java "
        "or JavaScript. Choose it, and accept no other under 'Limits and languages'."
    ),
}


def for_the_form(cause: Message) -> Message:
    return next((new for part, new in IN_THE_FORM.items() if part in cause.template), cause)


def for_browser(message: Message, session: Session | None = None) -> Message:
    """Drop advice that needs a command line and, given a session, the server's own folders."""
    arguments = {
        key: for_browser(value) if isinstance(value, Message) else value
        for key, value in message.arguments.items()
    }
    message = structs.replace(message, arguments=arguments)
    if other := next((new for part, new in REWORDED.items() if part in message.template), None):
        message = Message(other.template, other.arguments | arguments)
    if not session:
        return message
    unpacked = re.findall(f"{re.escape(str(session.cache / ARCHIVES))}/[^/]+", str(message))
    for folder in (*unpacked, session.cache, session.workspace.folder):
        message = message.replacing(f"{folder}/", "")
    return message
