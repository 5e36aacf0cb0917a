"""Saying which rules a source breaks, given its facts."""

from collections.abc import Sequence

from grader.judging.rules.matching import COPYING, facts_about, path_of
from grader.model.errors import JudgeError
from grader.model.messages import Message, msg
from grader.model.results import Breach
from grader.problem.rules import LOOP_KEYWORDS, LOOPS, Rule, RuleKind, Rules
from reference.syntax.survey import Fact, FactKind


def breaches_of(rules: Rules, facts: Sequence[Fact], grammar: str) -> list[Breach]:
    """List the first use of each forbidden thing, by line, and then what is missing.

    Raises JudgeError where something required may be in a part that could not be parsed.
    """
    used: dict[str, Breach] = {}
    for rule in rules.forbid:
        for fact in [each for each in facts_about(rule, facts, grammar) if each.is_certain][:1]:
            breach = _breach_at(fact, _forbidden(rule, fact, grammar))
            used.setdefault(breach.message.render("en"), breach)
    missing = [each for rule in rules.require if (each := _missing(rule, facts, grammar))]
    if unparsed := next((fact for fact in facts if fact.kind is FactKind.UNPARSED), None):
        if missing and not used:
            cause = msg(
                "the rules cannot be checked, since grader cannot parse line {line}. As far as "
                "it can tell, {cause}",
                line=unparsed.line,
                cause=missing[0].message,
            )
            raise JudgeError(_breach_at(unparsed, cause).message)
        missing = []
    return [*sorted(used.values(), key=lambda each: (each.file, each.line or 0)), *missing]


def _breach_at(fact: Fact, cause: Message) -> Breach:
    message = msg("{path}: {cause}", path=fact.file, cause=cause) if fact.file else cause
    return Breach(message, fact.line, fact.file)


def _forbidden(rule: Rule, fact: Fact, grammar: str) -> Message:
    line, name = fact.line, fact.name[-1]
    if fact.kind is FactKind.IMPORT and grammar in ("c", "cpp"):
        return msg("line {line} includes {name}, which this exercise forbids", line=line, name=name)
    if fact.kind is FactKind.IMPORT:
        name = ".".join(fact.name)
        return msg("line {line} imports {name}, which this exercise forbids", line=line, name=name)
    if fact.kind in (FactKind.FUNCTION, FactKind.CLASS):
        return msg("line {line} defines {name}, which this exercise forbids", line=line, name=name)
    what: Message | str = rule.name
    if fact.kind is FactKind.RECURSION:
        what = msg("recursion, in {name}()", name=name)
    elif fact.kind is FactKind.KEYWORD:
        what = _keyword(name)
    elif fact.kind in (FactKind.CALL, FactKind.METHOD) and name == path_of(rule)[-1]:
        what = rule.name if name.isupper() else f"{rule.name}()"  # EOF and PI are constants.
    elif name in COPYING:
        what = f"{name}()"
    return msg("line {line} uses {what}, which this exercise forbids", line=line, what=what)


def _missing(rule: Rule, facts: Sequence[Fact], grammar: str) -> Breach | None:
    found = [*facts_about(rule, facts, grammar)]
    if rule.kind is RuleKind.USE:  # The teacher may mean one that the student is to write.
        for kind in (RuleKind.FUNCTION, RuleKind.CLASS):
            found += facts_about(Rule(kind, rule.name), facts, grammar)
    if any(fact.is_reached for fact in found):
        return None
    what = _required(rule)
    if not found:
        return Breach(msg("this exercise requires {what}, and the program has none", what=what))
    cause = msg(
        "this exercise requires {what}, and the program never runs the one on line {line}",
        what=what,
        line=found[0].line,
    )
    return _breach_at(found[0], cause)


def _required(rule: Rule) -> Message:
    match rule.kind:
        case RuleKind.USE:
            return msg("a use of {name}", name=rule.name)
        case RuleKind.IMPORT:
            return msg("an import of {name}", name=rule.name) if rule.name else msg("an import")
        case RuleKind.KEYWORD:
            return _keyword(rule.name)
        case RuleKind.RECURSION:
            return msg("a recursive call")
        case RuleKind.FUNCTION if not rule.name:
            return msg("a function other than main")
        case RuleKind.FUNCTION:
            return msg("a function called {name}", name=rule.name)
        case RuleKind.CLASS:
            return msg("a class or struct called {name}", name=rule.name)


def _keyword(word: str) -> Message:
    if word == LOOPS:
        return msg("a loop")
    if word in LOOP_KEYWORDS:
        return msg("a '{word}' loop", word=word)
    return msg("a comprehension") if word == "comprehension" else msg("'{word}'", word=word)
