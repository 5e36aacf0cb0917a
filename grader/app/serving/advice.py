"""Rewording faults and warnings for a teacher who has only a browser."""

from msgspec import structs

from grader.app.session import Session
from grader.model.messages import Message, msg

_ASK = msg("Tell whoever runs this server.")
# By a part of the message that each replaces. A blank is filled from that message's own.
REWORDED = {
    "{assumption} {option} sets another.": msg("{assumption}"),
    "If that is intended, run: grader generate": msg(
        "The tests differ from {path}, first at {name}. If that is intended, open the plan in "
        "the problem's files, and save it."
    ),
    "package. First run: grader import": msg(
        "{path} is a {system} package. Download it, and upload that zip in Exercises."
    ),
    "move this file out, run 'grader import'": msg(
        "A folder of tests has no settings but those of a grader.yaml at its top. For others, "
        "upload the tests without this file, and put them in the problem.yaml that they get."
    ),
    "looks like a checker, which a folder of tests": msg(
        "{path} looks like a checker, which a folder of tests cannot run. Upload the tests "
        "without it, and then add it to their files, in output_validator/."
    ),
    "or pass --language.": msg(
        "{path}: no language has the extension '{extension}'. Rename the file to end in one of "
        "{known}."
    ),
    "Add it, or pass {option}.": msg("it has no '{key}'. Give the limits when you upload it."),
    "{seconds} s (--time-limit)": msg("{seconds} s"),
    "{mib} MiB (--memory-limit)": msg("{mib} MiB"),
    "or import again with those options.": msg(
        "init.yml holds no limits, so these were assumed: {limits}. Copy the real ones from the "
        "problem's page into problem.yaml."
    ),
    "so 'grader statement' cannot show it": msg(
        "{path} is not in Markdown, so the problem's page cannot show it: {cause}."
    ),
    "nor an .xml or .cases file": msg(
        "{path} is not a zip, a bank in .xml, a .cases file or a list in .yaml. Zip the "
        "problem's folder, and send that."
    ),
    "To see the problems, run: grader list": msg("There is no problem '{name}'."),
    "Run: grader doctor": msg("The sandbox failed ({cause}). {ask}", ask=_ASK),
    "or pass --jobs 1.": msg(
        "Something outside grader killed the program (signal {number}). The machine may be short "
        "of memory. {ask}",
        ask=_ASK,
    ),
    "Install PyPy (sudo apt install pypy3)": msg(
        "the accepted solution {name} is also too slow on CPython, so the time limit is probably "
        "meant for PyPy. Give Python more time under 'allowances' in grader.yaml"
    ),
}


def for_browser(message: Message, session: Session | None = None) -> Message:
    """Drop advice that needs a command line and, given a session, the server's own folders."""
    arguments = {
        key: for_browser(value) if isinstance(value, Message) else value
        for key, value in message.arguments.items()
    }
    message = structs.replace(message, arguments=arguments)
    if other := next((new for part, new in REWORDED.items() if part in message.template), None):
        message = Message(other.template, arguments | other.arguments)
    for folder in (session.cache, session.workspace.folder) if session else ():
        message = message.replacing(f"{folder}/", "")
    return message
