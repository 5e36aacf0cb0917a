"""Fixing a question that is written in Twig at one of its variants."""

import copy
import json
import re
from types import SimpleNamespace
from xml.etree.ElementTree import Element

from grader.exchange.coderunner.questions import Question
from grader.exchange.coderunner.twig import MARKUP, Twig
from grader.exchange.importing.draft import Draft
from grader.model.errors import InputError
from grader.model.messages import msg

# What CodeRunner renders under "Twig all", of the parts that are imported.
_RENDERED = (
    *("questiontext/text", "answer", "answerpreload"),
    *(
        f"testcases/testcase/{tag}/text"
        for tag in ("testcode", "stdin", "expected", "output", "extra")
    ),
)
_PLACEHOLDER = re.compile(r"\{\{.*?\}\}")


def one_variant(question: Question, draft: Draft) -> Question:
    """Return the question as one student would get it: the same one at each import."""
    if question.option("twigall") in ("", "0") or not _in_twig(question.element):
        return question
    twig, element = Twig(seed=question.name), copy.deepcopy(question.element)
    parameters = _parameters(question.prototype, twig) if question.prototype else {}
    parameters |= _parameters(question, twig)
    variables = dict(parameters) if question.option("hoisttemplateparams") == "1" else {}
    variables["QUESTION"] = SimpleNamespace(parameters=SimpleNamespace(**parameters))
    for part in _in_twig(element):
        text = twig.render(f"{variables.get('__twigprefix__', '')}{part.text}", variables)
        part.text = text.encode(errors="replace").decode()  # JSON can spell a lone surrogate.
    for name in element.iterfind("name/text"):  # CodeRunner neither renders nor shows it.
        name.text = _PLACEHOLDER.sub("…", question.name)
    if twig.has_drawn or _language(question) not in ("twig", "none"):
        draft.lost.append(msg("it is randomised, and here every student gets the same variant."))
    return Question(element, question.prototype)


def _in_twig(element: Element) -> list[Element]:
    parts = (part for path in _RENDERED for part in element.iterfind(path))
    return [part for part in parts if MARKUP.search(part.text or "")]


def _language(question: Question) -> str:
    return question.option("templateparamslang").lower() or "twig"


def _parameters(question: Question, twig: Twig) -> dict[str, object]:
    text, language = question.option("templateparams"), _language(question)
    if language == "twig":
        text = twig.render(text, {})
    elif text and language != "none" and not (text := question.option("templateparamsevald")):
        cause = msg("a program in {name} makes its template parameters.", name=language[:100])
        raise InputError(cause)
    try:
        # CodeRunner makes objects, not hashes: Twig can neither loop over one nor index it.
        parameters = json.loads(text.strip() or "{}", object_hook=lambda d: SimpleNamespace(**d))
    except (ValueError, RecursionError):
        parameters = None
    if not isinstance(parameters, SimpleNamespace):
        raise InputError(msg("its template parameters are not valid JSON."))
    return vars(parameters)
