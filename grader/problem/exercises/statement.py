"""An exercise's statement: a file, or Markdown written in place, in one language or several."""

import re
from pathlib import Path
from urllib.parse import unquote

from grader.model.messages import msg
from grader.problem.exercises.folder import ExerciseFolder
from grader.problem.pairing import folded
from grader.storage.text import clean_text
from grader.storage.yamlfile import Node

STATEMENT_ENDINGS = (".md", ".pdf")
IMAGE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_OTHER_DOCUMENTS = (".doc", ".docx", ".odt", ".rtf", ".htm", ".html", ".tex")
_HEADING = re.compile(r"\s*# +(\S.*)\n?")
_IMAGE = re.compile(r"!\[[^\]\n]{0,300}\]\(<?([^)>\n\"\0]{1,200})[>\")]")
_CODE = re.compile(r"[a-z]{2,3}(?:-[A-Z]{2})?")
# Students see the statement, so such a file is never taken for it unless it is named.
_ANSWERS = re.compile(r"solucao|solucoes|resolucao|gabarito|resposta|solution|answer|editorial")
_PORTUGUESE = re.compile(r"[ãõçáéíóúâêô]|\b(?:leia|escreva|imprima|uma?|dois|que|d[aeo]|os|seu)\b")
_ENGLISH = re.compile(r"\b(?:the|and|read|print|write|of|that|is|with)\b")


def read_statements(
    node: Node, folder: ExerciseFolder, *, look_around: bool
) -> tuple[dict[str, bytes], dict[str, str]]:
    """Return the files of a package's statement/, and the titles by language.

    With `look_around` and no `statement` key, the folder's Markdown or PDF file is the statement.
    """
    given = statements_in(node, folder, look_around=look_around)
    files, titles = {}, {}
    for code, value in given.items():
        text, base = _text_of(value), Path()
        if name := file_named_by(text, value, folder):
            data, base = folder.read(value.with_value(name)), Path(name.replace("\\", "/")).parent
            if name.lower().endswith(".pdf"):
                files[f"problem.{code or _language_of('', given)}.pdf"] = data
                continue
            text = clean_text(data)
        code = code or _language_of(text, given)
        if heading := _HEADING.match(text):  # The page gives the title its own place.
            titles[code] = re.sub(r" #+$", "", heading[1].strip()).strip()
            text = "\n" * heading[0].count("\n") + text[heading.end() :]
        files[f"problem.{code}.md"] = text.encode()
        files |= _images(text, value, folder, base)
    return files, titles


def statements_in(node: Node, folder: ExerciseFolder, *, look_around: bool) -> dict[str, Node]:
    """Return each statement's text or file name, by language."""
    return by_language(node) or (_found_in(folder.path, node) if look_around else {})


def by_language(node: Node) -> dict[str, Node]:
    """Split a value that may be given for several languages. A lone one has an empty code."""
    if not node.is_map:
        return {"": node} if node else {}
    for code, value in node.entries().items():
        if not _CODE.fullmatch(code):
            cause = msg(
                "'{found}' is not a language code such as en or pt-BR. If it is the start of the "
                "text, write '{key}: |' and the text below it.",
                found=code[:60],
                key=node.key,
            )
            raise value.error(cause)
    return node.entries()


def _text_of(node: Node) -> str:
    return node.as_typed() or node.text()


def file_named_by(text: str, node: Node, folder: ExerciseFolder) -> str | None:
    """Return the text if it names a file. A sentence may end in a file's name, and names none."""
    name = text.strip()
    if "\n" in name or not name.lower().endswith((*STATEMENT_ENDINGS, ".txt", *_OTHER_DOCUMENTS)):
        return None
    if " " in name and not name.lower().endswith(STATEMENT_ENDINGS) and not folder.has(name):
        return None
    if name.lower().endswith(_OTHER_DOCUMENTS):
        raise node.error(
            msg("a statement is Markdown, text or PDF. Save {name} as PDF.", name=name)
        )
    return name


def _language_of(text: str, taken: dict[str, Node]) -> str:
    """Guess between Portuguese and English, but never one that has its own statement."""
    text = text.lower()
    is_english = len(_ENGLISH.findall(text)) > len(_PORTUGUESE.findall(text))
    guesses = ("en", "pt-BR") if is_english else ("pt-BR", "en")
    return next((code for code in guesses if code not in taken), "und")


def _images(text: str, node: Node, folder: ExerciseFolder, base: Path) -> dict[str, bytes]:
    """Read the images that Markdown shows. `grader statement` reports any that is missing."""
    paths = {Path(unquote(link.strip())) for link in _IMAGE.findall(text)}
    return {
        str(path): folder.read(node.with_value(str(base / path)))
        for path in sorted(paths)
        if ".." not in path.parts and not path.is_absolute()
        if path.suffix.lower() in IMAGE_ENDINGS and folder.has(str(base / path))
    }


def _found_in(folder: Path, node: Node) -> dict[str, Node]:
    """Find the one Markdown or PDF file, or one for each language, as in enunciado.pt-BR.md."""
    files = sorted(p for p in folder.glob("[!.]*") if p.suffix.lower() in STATEMENT_ENDINGS)
    files = [each for each in files if not _ANSWERS.search(folded(each.stem))]
    files = [each for each in files if each.stem.upper() not in ("README", "LEIAME")] or files
    files = [each for each in files if each.suffix.lower() == ".md"] or files
    codes = [found[0] if (found := _CODE.fullmatch(Path(f.stem).suffix[1:])) else "" for f in files]
    if len(set(codes)) < len(files):
        cause = msg(
            "several files may be the statement: {names}. Name it, as in 'statement: {first}'.",
            names=", ".join(each.name for each in files),
            first=files[0].name,
        )
        raise node.error(cause)
    return {code: node.with_value(file.name) for code, file in zip(codes, files, strict=True)}
