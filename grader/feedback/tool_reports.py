"""Results in the formats of other tools: JUnit's XML, and Gradescope's results.json."""

import json
import re
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.feedback.plain import PlainResult, PlainTest, TitledText
from grader.feedback.verdict_names import VERDICT_NAMES
from grader.model.messages import msg
from grader.model.results import Verdict

_NOT_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_OUTCOMES = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(results: Sequence[tuple[str, PlainResult]]) -> str:
    """Write a suite for each named result: a case for its verdict, and one for each test."""
    root = Element("testsuites")
    for name, result in results:
        suite = SubElement(root, "testsuite", name=name)
        properties = SubElement(suite, "properties")
        for key in ("verdict", "score", "max_score"):
            if (value := getattr(result, key)) is not None:
                SubElement(properties, "property", name=key, value=str(value))
        _add_case(suite, str(msg("Result")), result.verdict, _summary(result), 0)
        for group in result.groups:
            for test in group.tests:
                title = f"{group.title}: {test.name}"
                _add_case(suite, title, test.verdict, _details(test), test.cpu_s or 0)
            if left := group.size - len(group.tests):
                title = str(msg("{group}: {count} not run", group=group.title, count=left))
                _add_case(suite, title, None, "", 0)
    for each in (root, *root):
        each.set("tests", str(len(each.findall(".//testcase"))))
        for count, tag in _OUTCOMES.items():
            each.set(count, str(len(each.findall(f".//{tag}"))))
    root.attrib.pop("skipped")  # The usual schema has it only on a suite.
    for each in root.iter():
        each.text = each.text and _escaped(each.text)
        each.attrib = {key: _escaped(value) for key, value in each.items()}
    indent(root)
    # In ASCII, so that it is valid whatever the terminal's encoding.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root).decode()}'


def gradescope_json(result: PlainResult) -> str:
    """Write results.json. A judge error has no score, so Gradescope gives no grade."""
    tests = [
        {
            "name": f"{group.title}: {test.name}",
            "status": "passed" if test.verdict is Verdict.AC else "failed",
            "output": _details(test),
            "output_format": "text",
        }
        for group in result.groups
        for test in group.tests
    ]
    values = {"output": _summary(result), "output_format": "text", "stdout_visibility": "hidden"}
    scored = {} if result.score is None else {"score": round(result.score, 6), "tests": tests}
    return json.dumps(values | scored)


def _add_case(suite: Element, name: str, verdict: Verdict | None, text: str, time: float) -> None:
    case = SubElement(suite, "testcase", name=name, classname=suite.attrib["name"])
    case.set("time", f"{time:.3f}")
    if verdict is None:
        SubElement(case, "skipped")
    elif verdict is not Verdict.AC:
        tag = "error" if verdict is Verdict.JE else "failure"
        SubElement(case, tag, type=verdict.value, message=str(VERDICT_NAMES[verdict])).text = text


def _escaped(text: str) -> str:
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], text)


def _summary(result: PlainResult) -> str:
    said = [str(VERDICT_NAMES[result.verdict]), *result.messages]
    said += [result.compile_log] * (result.verdict is Verdict.CE)
    return _joined([*said, *_blocks(result.counterexample), *result.hints])


def _details(test: PlainTest) -> str:
    if test.verdict is Verdict.AC:
        return test.message
    return _joined([str(VERDICT_NAMES[test.verdict]), test.message, *_blocks(test.texts)])


def _blocks(texts: Iterable[TitledText]) -> list[str]:
    return [f"{each.title}\n{each.text.rstrip()}" for each in texts]


def _joined(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))
