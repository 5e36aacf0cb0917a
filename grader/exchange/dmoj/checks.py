"""How each test's output is checked: by a built-in checker, by a program, or in a dialogue."""

import json
import shlex

from msgspec import Struct

from grader.exchange.adapters.dmoj_checkers import BUILT_IN
from grader.exchange.dmoj.config import Scope, existing, refuse_code
from grader.exchange.dmoj.programs import read_program
from grader.exchange.dmoj.python_modules import may_score_failures, read_module
from grader.exchange.importing.adapting import add_adapter, add_program
from grader.exchange.importing.draft import Draft, ImportSource
from grader.exchange.importing.programs import ForeignProgram
from grader.exchange.importing.typed_yaml import MAX_POINTS, TypedNode
from grader.model.messages import msg

_FILES = ("input_file", "output_file", "answer_file")
_USUAL, _NO_OUTPUT = "{input_file} {output_file} {answer_file}", "{input_file} {answer_file}"
# For each `type`, the arguments of a checker, and of an interactor.
_ARGUMENTS = {
    "default": (_USUAL, _NO_OUTPUT),
    "testlib": (_USUAL, _USUAL),
    "coci": (_USUAL, _NO_OUTPUT),
    "peg": ("{answer_file} {output_file} {input_file}", ""),
}
_MAX_PRECISION = 300
_Entry = dict[str, object]


class DmojCheck(Struct, frozen=True):
    place: int  # In the adapter's settings.
    kind: str  # A built-in checker's name, "bridged" or "python".
    is_partial: bool  # It may give a part of the points.
    scores_failures: bool  # An output that it rejects may earn points.


class DmojChecks:
    """Collects the checks that the tests use, and adds their programs to the draft."""

    def __init__(self, origin: ImportSource, top: Scope, draft: Draft) -> None:
        self._origin, self._top, self._draft = origin, top, draft
        self._entries: list[_Entry] = []
        self._known: dict[str, DmojCheck] = {}
        self._programs: list[tuple[ForeignProgram, _Entry]] = []
        has_judge = "custom_judge" in top.own
        self.has_signature = not has_judge and "signature_grader" in top.own
        self.is_interactive = has_judge or (not self.has_signature and "interactive" in top.own)

    def of(self, scope: Scope) -> DmojCheck:
        key = "" if self.is_interactive else repr(scope["checker"].value)
        key += repr(bool(scope["binary_data"].value))
        if key not in self._known:
            entry = self._dialogue(scope) if self.is_interactive else self._checker(scope)
            kind = str(entry["kind"])
            is_partial = kind in ("python", "linecount", "linematches") or (
                entry.get("type", "default") != "default"
            )
            scores_failures = kind == "linecount" or bool(entry.get("scores_failures"))
            self._known[key] = DmojCheck(len(self._entries), kind, is_partial, scores_failures)
            self._entries.append(entry | {"interactive": self.is_interactive})
        return self._known[key]

    def add_to_draft(self) -> None:
        kinds = {check.kind for check in self._known.values()}
        modules = [f"dmoj_{kind}" for kind in ("bridged", "python") if kind in kinds]
        add_adapter(self._draft, ["dmoj", "dmoj_checkers", *modules], {"checks": self._entries})

    def _dialogue(self, scope: Scope) -> _Entry:
        if "custom_judge" in self._top.own:
            return self._module(scope, self._top.own["custom_judge"], None)
        args = refuse_code(self._top.own["interactive"])
        unbuffered = args["unbuffered"].value if "unbuffered" in args else True
        return self._bridged(args, feedback=args["feedback"].value, unbuffered=bool(unbuffered))

    def _checker(self, scope: Scope) -> _Entry:
        if not (named := scope["checker"]).value:
            return {"kind": "standard", "args": {}}
        name, args = named, None
        if named.node.is_map:
            name, args = refuse_code(named)["name"], refuse_code(named["args"])
        if "." in name.node.text():
            return self._module(scope, name, args)
        kind = name.node.choice((*BUILT_IN, "bridged"))
        if kind == "linecount" and not (args and args["run_on_error"].value is False):
            cause = msg(
                "linecount also gives points to a program that crashes or passes a limit, and "
                "grader does not. To accept that, write: checker: {setting}",
                setting="{name: linecount, args: {run_on_error: false}}",
            )
            raise name.error(cause)
        if kind != "bridged":
            return {"kind": kind, "args": _built_in_args(kind, args) if args else {}}
        if not args:
            raise name.error(msg("'{key}' is missing. Give it a value.", key="args"))
        return self._bridged(args, feedback=args["feedback"].value if "feedback" in args else True)

    def _module(self, scope: Scope, name: TypedNode, args: TypedNode | None) -> _Entry:
        folder = self._origin.folder
        program = read_module(folder, existing(name, folder), is_grader=self.is_interactive)
        return {
            "kind": "python",
            "program": self._added(program),
            "args": _as_json(args) if args else {},
            "scores_failures": may_score_failures(program),
            "binary_data": bool(scope["binary_data"].value),
            "problem_id": self._origin.name,
        }

    def _bridged(self, args: TypedNode, *, feedback: object, unbuffered: bool = False) -> _Entry:
        kind = args["type"].node.choice(_ARGUMENTS, default="default")
        for_checker, for_interactor = _ARGUMENTS[kind]
        usual = for_interactor if self.is_interactive else for_checker
        program = read_program(
            self._origin.folder, args["files"], args["lang"], args["flags"], unbuffered=unbuffered
        )
        return {
            "kind": "bridged",
            "program": self._added(program),
            "type": kind,
            "args": _command_words(args["args_format_string"], usual),
            "feedback": bool(feedback),
        }

    def _added(self, program: ForeignProgram) -> _Entry:
        """Add a program, once however many tests call it with arguments of their own."""
        for known, entry in self._programs:
            if known == program:
                return entry
        entry = add_program(self._draft, f"program{len(self._programs) + 1}", program)
        self._programs.append((program, entry))
        return entry


def _built_in_args(kind: str, args: TypedNode) -> _Entry:
    """Return the arguments that a checker reads. As in DMOJ, any other is ignored."""
    read: _Entry = {}
    if kind.startswith("floats") and "precision" in args:
        read["precision"] = int(args["precision"].number(-_MAX_PRECISION, _MAX_PRECISION))
    if kind == "floats" and "error_mode" in args:
        read["error_mode"] = args["error_mode"].node.choice(("default", "absolute", "relative"))
    if kind == "sorted" and "split_on" in args:
        read["split_on"] = args["split_on"].node.choice(("lines", "whitespace"))
    if kind == "linematches" and "point_distribution" in args:
        listed = args["point_distribution"].items()
        read["point_distribution"] = [each.number(0, MAX_POINTS) for each in listed]
    switch = {"rstripped": "filter_new_line", "linematches": "filler_lines_required"}.get(kind)
    if switch and switch in args:
        read[switch] = bool(args[switch].value)
    return read


def _as_json(args: TypedNode) -> object:
    """Return a Python checker's arguments, which must come back from JSON as they are."""
    try:
        if json.loads(json.dumps(args.value)) == args.value:
            return args.value or {}
    except (TypeError, ValueError):
        pass
    raise args.error(msg("'args' may hold only texts, numbers, lists, and maps with text keys."))


def _command_words(given: TypedNode, usual: str) -> list[str]:
    text = plain = given.node.text() if given.value or not usual else usual
    for name in _FILES:
        plain = plain.replace(f"{{{name}}}", "")
    try:
        if not {"{", "}", "\0"} & set(plain):
            return shlex.split(text)
    except ValueError:
        pass
    cause = msg(
        "close its quotes, and put only these between braces: {names}.", names=", ".join(_FILES)
    )
    raise given.error(cause)
