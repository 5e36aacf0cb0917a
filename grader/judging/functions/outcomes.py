"""Judging what came of a call. Nothing here does input or output."""

from msgspec import Struct, structs

from grader.judging.checkers.base import ACCEPTED, CheckResult
from grader.judging.functions import faults
from grader.judging.functions.drivers import driver_of
from grader.languages.commands import Program
from grader.model.messages import Message, msg
from grader.model.results import Verdict
from grader.problem.functions.calls import CallOutcome, is_resized, parse_call
from grader.problem.functions.dialects import dialect_of
from grader.problem.functions.literals import Value, shortened, spelt
from grader.problem.functions.signature import ANY, NONE, FunctionSpec
from grader.problem.functions.values import conformed, fits, has_big_integer, same

_LEFT_EARLY = msg("the program ended before the function returned. Use return, and not exit")
_RAISED = msg("the function raised an exception that was not expected")
_WRONG_VALUE = msg("the function returned a wrong value. Check the edge cases")
_WRONG_TYPE = msg("the function returned a value of the wrong type")
_ONLY_PRINTED = msg("the function printed something but returned nothing. Use return")
_NOTHING = msg("the function returned nothing. Check that every path has a return")
_NO_EXCEPTION = msg("the function did not raise the exception that was expected")
_WRONG_CHANGE = msg("the function left an argument with a wrong value")
_MISFIT = msg("an argument does not fit its parameter's type. Use the types of the starter code")


class CallJudge(Struct, frozen=True, kw_only=True):
    """Judges one call."""

    spec: FunctionSpec
    program: Program
    call: str  # As messages show it.
    printed: str
    expected: CallOutcome | None  # None where any outcome of the right types will do.
    tolerance: float | None = None

    def judge(self, report: Value) -> tuple[CheckResult, CallOutcome | None]:
        """Return the verdict, which may be RTE, and the outcome if the call had one."""
        signature, changes = self.spec.signature, self.spec.changes
        match report:
            case ["returned", value, [*after]] if len(after) == len(changes):
                types = {each.name: each.type for each in signature.parameters}
                found = CallOutcome(
                    returned=None
                    if signature.returns == NONE
                    else conformed(value, signature.returns),
                    after={k: conformed(v, types[k]) for k, v in zip(changes, after, strict=True)},
                )
                return self._returned(found), found
            case ["raised", [str(name), *bases], str(text), str(file), int(line)]:
                result = self._raised([name, *map(str, bases)], text, file, min(line, 1 << 31))
                return result, CallOutcome(raised=shortened(name))
            case ["misfit", int(place)] if 0 <= place < len(signature.parameters):
                cause = msg(
                    "in {call}, the value of {name} does not fit that parameter's type. Write "
                    "{declaration}",
                    call=self.call,
                    name=signature.names[place],
                    declaration=dialect_of(self.program.language).declaration(self.spec),
                )
                return _failed(cause, _MISFIT), None
        if fault := faults.from_report(report, self.spec, self.program.language):
            return _failed(fault, msg("the function could not be called")), None
        return CheckResult(Verdict.RTE, _LEFT_EARLY), None

    def why_impossible(self, call: str) -> Message | None:
        """Say if no function in the language could give the answer, which the solution gave."""
        language, expected, signature = self.program.language, self.expected, self.spec.signature
        if not expected:
            return None
        needs = structs.replace(
            self.spec,
            has_big_integers=has_big_integer([expected.returned, expected.after]),
            resizes=bool(expected.after)
            and is_resized(signature, parse_call(signature, call), expected),
        )
        if not (obstacle := dialect_of(language).obstacle(needs)):
            return None
        return msg(
            "{language} cannot express {obstacle}. Leave it out of the exercise's 'languages', or "
            "remove the test",
            language=language.name,
            obstacle=obstacle,
        )

    def _raised(self, classes: list[str], text: str, file: str, line: int) -> CheckResult:
        wanted = self.expected.raised if self.expected else ""
        if wanted and driver_of(self.program.language).is_raised(wanted, classes):
            return ACCEPTED
        error: str | Message = shortened(
            ": ".join(filter(None, [classes[0], " ".join(text.split())]))
        )
        if line > 0 and not self.program.project_names and file == self.program.blanks["source"]:
            error = msg("{exception} (line {line})", exception=error, line=line)
        elif line > 0:
            error = msg(
                "{exception} ({file}, line {line})",
                exception=error,
                file=shortened(self.program.project_names.get(file, file)),
                line=line,
            )
        if wanted:
            cause = msg(
                "{call} raised {error}, expected {expected}",
                call=self.call,
                error=error,
                expected=wanted,
            )
            return _failed(cause, _NO_EXCEPTION)
        cause = msg("{call} raised {error}", call=self.call, error=error)
        return _failed(cause, _RAISED, Verdict.RTE)

    def _returned(self, found: CallOutcome) -> CheckResult:
        expected, call, value = self.expected, self.call, _shown(found.returned)
        wanted = self.spec.signature.returns
        if expected and expected.raised:
            cause = msg(
                "{call} returned {found}, expected it to raise {expected}",
                call=call,
                found=value,
                expected=expected.raised,
            )
            return _failed(cause, _NO_EXCEPTION)
        lacks_a_value = (
            expected.returned is not None if expected else wanted == ANY or not fits(None, wanted)
        )
        if found.returned is None and lacks_a_value and self.printed.strip():
            cause = msg(
                "{call} printed {printed} but returned nothing. Use return, and not print",
                call=call,
                printed=shortened(" ".join(self.printed.split())),
            )
            return _failed(cause, _ONLY_PRINTED)
        if not expected:
            return self._of_its_types(found)
        if not same(expected.returned, found.returned, self.tolerance):
            right = _shown(expected.returned)
            if found.returned is None:
                cause = msg(
                    "{call} returned nothing, expected {expected}", call=call, expected=right
                )
                return _failed(cause, _NOTHING)
            cause = msg(
                "{call} returned {found}, expected {expected}",
                call=call,
                found=value,
                expected=right,
            )
            return _failed(cause, _WRONG_VALUE if fits(found.returned, wanted) else _WRONG_TYPE)
        for name, right in expected.after.items():
            if not same(right, found.after[name], self.tolerance):
                cause = msg(
                    "{call} left {name} as {found}, expected {expected}",
                    call=call,
                    name=name,
                    found=_shown(found.after[name]),
                    expected=_shown(right),
                )
                return _failed(cause, _WRONG_CHANGE)
        return ACCEPTED

    def _of_its_types(self, found: CallOutcome) -> CheckResult:
        signature = self.spec.signature
        changed = [
            (found.after[p.name], p.type) for p in signature.parameters if p.name in found.after
        ]
        for value, wanted in [(found.returned, signature.returns), *changed]:
            if not fits(value, wanted):
                cause = msg(
                    "{call} gave {found}, which {signature} does not allow",
                    call=self.call,
                    found=_shown(value),
                    signature=signature,
                )
                return _failed(cause, _WRONG_TYPE)
        return ACCEPTED


def _shown(value: Value) -> str:
    return shortened(spelt(value))


def _failed(cause: Message, remark: Message, verdict: Verdict = Verdict.WA) -> CheckResult:
    """`remark` is all that a student reads if the test is secret; see feedback/disclosure.py."""
    return CheckResult(
        verdict, structs.replace(cause, arguments=cause.arguments | {"remark": remark})
    )
