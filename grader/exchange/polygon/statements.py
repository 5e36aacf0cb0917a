"""Importing titles, statements and editorials: as Markdown if possible, else as they are."""

import re
from collections.abc import Sequence
from pathlib import Path

from grader.exchange.bundle import Cleaned, Content
from grader.exchange.importing.draft import Draft, plain_name, text_of, within
from grader.exchange.polygon.descriptor import Descriptor
from grader.exchange.polygon.latex import to_markdown
from grader.model.errors import InputError
from grader.model.limits import KIB
from grader.model.messages import msg
from grader.problem.package import inside
from grader.statements.images import read_image
from grader.statements.markdown import MAX_KIB
from grader.storage.text import clean_chunks

_NAMED_CODES = (
    "english:en portuguese:pt-BR russian:ru spanish:es chinese:zh french:fr german:de italian:it "
    "arabic:ar armenian:hy azerbaijani:az belarusian:be bengali:bn bulgarian:bg catalan:ca "
    "croatian:hr czech:cs danish:da dutch:nl estonian:et finnish:fi georgian:ka greek:el hebrew:he "
    "hindi:hi hungarian:hu indonesian:id japanese:ja kazakh:kk korean:ko kyrgyz:ky latvian:lv "
    "lithuanian:lt macedonian:mk mongolian:mn norwegian:no persian:fa polish:pl romanian:ro "
    "serbian:sr slovak:sk slovenian:sl swedish:sv tajik:tg thai:th turkish:tr ukrainian:uk "
    "uzbek:uz vietnamese:vi"
)
LANGUAGE_CODES = dict(pair.split(":") for pair in _NAMED_CODES.split())
_SECTIONS = ("legend", "input", "output", "interaction", "scoring", "notes")
_HEADINGS = {
    "en": ("", "Input", "Output", "Interaction", "Scoring", "Notes"),
    "pt-BR": ("", "Entrada", "Saída", "Interação", "Pontuação", "Observações"),
    "es": ("", "Entrada", "Salida", "Interacción", "Puntuación", "Notas"),
}
_OPENERS = {"InputFile": "input", "OutputFile": "output", "Interaction": "interaction"}
_OPENERS |= {"Scoring": "scoring", "Note": "notes", "Notes": "notes", "Example": "", "Examples": ""}
_BODY = re.compile(r"\\begin\{problem\}[^\n]*\n(.*)\\end\{problem\}", re.DOTALL)
_PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".pdf", ".eps")


def add_statements(descriptor: Descriptor, samples: Sequence[str], draft: Draft) -> dict[str, str]:
    """Add the statements and editorials, and return the title in each of their languages."""
    root = descriptor.root
    names = {each.get("language", ""): each.get("value", "") for each in root.findall("names/name")}
    written = [each.get("language", "") for each in root.findall("statements/statement")]
    fallback = root.get("short-name") or descriptor.folder.name
    titles: dict[str, str] = {}
    for language in dict.fromkeys([*written, *names]):
        if (code := _code(language)) not in titles and _add_one(descriptor, language, code, draft):
            if not titles:
                _add_examples(descriptor, language, samples, draft)
            titles[code] = names.get(language) or fallback
            _add_editorial(descriptor, language, code, draft)
        elif language in written:
            draft.lost.append(msg("The statement in '{language}' was left out.", language=language))
    return titles or {_code(key): name for key, name in names.items() if name} or {"en": fallback}


def _code(language: str) -> str:
    return LANGUAGE_CODES.get(
        language.lower(), language if re.fullmatch("[a-z]{2}", language) else "und"
    )


def _declared(descriptor: Descriptor, tag: str, language: str, kind: str) -> Path | None:
    for each in descriptor.root.findall(f"{tag}s/{tag}"):
        if each.get("language") == language and each.get("type", "").endswith(kind):
            path = within(descriptor.folder, each.get("path", ""))
            return path if path.is_file() else None
    return None


def _folders(descriptor: Descriptor, language: str) -> list[Path]:
    places = ("statement-sections", "statements")
    return [within(descriptor.folder, f"{place}/{language}") for place in places]


def _section(descriptor: Descriptor, language: str, name: str) -> str:
    path = within(descriptor.folder, f"statement-sections/{language}/{name}.tex")
    return text_of(path).strip() if path.is_file() else ""


def _add_one(descriptor: Descriptor, language: str, code: str, draft: Draft) -> bool:
    sections = {name: _section(descriptor, language, name) for name in _SECTIONS}
    whole = _declared(descriptor, "statement", language, "tex")
    if not any(sections.values()) and whole:
        sections |= _split(text_of(whole))
    headings = _HEADINGS.get(code, _HEADINGS["en"])
    texts = [(title, sections[name]) for title, name in zip(headings, _SECTIONS, strict=True)]
    pdf = _declared(descriptor, "statement", language, "pdf")
    stem = f"statement/problem.{code}"
    return _add_text(descriptor, language, stem, texts, pdf, draft, samples_before=headings[-1])


def _add_editorial(descriptor: Descriptor, language: str, code: str, draft: Draft) -> None:
    texts = [("", _section(descriptor, language, "tutorial"))]
    pdf = _declared(descriptor, "tutorial", language, "pdf")
    _add_text(descriptor, language, f"solution/solution.{code}", texts, pdf, draft)


def _split(latex: str) -> dict[str, str]:
    body = found[1] if (found := _BODY.search(latex)) else latex
    legend, *rest = re.split(rf"\\({'|'.join(_OPENERS)})\b", body)
    named = zip(rest[::2], rest[1::2], strict=True)
    return {"legend": legend.strip()} | {_OPENERS[opener]: text.strip() for opener, text in named}


def _add_text(
    descriptor: Descriptor,
    language: str,
    stem: str,
    sections: list[tuple[str, str]],
    pdf: Path | None,
    draft: Draft,
    samples_before: str | None = None,
) -> bool:
    sections = [(title, text) for title, text in sections if text]
    place, folders = stem.partition("/")[0], _folders(descriptor, language)
    pictures = {
        path.name: inside(descriptor.folder, path)
        for folder in reversed(folders)
        for path in sorted(folder.glob("*"))
        if path.suffix.lower() in _PICTURES and path.is_file()
    }
    used: dict[str, Content] = {}

    def image_named(name: str) -> str:
        name = next(filter(pictures.__contains__, (name + end for end in ("", *_PICTURES))), name)
        if name not in pictures:
            raise InputError(msg("it uses {command}", command=name))
        read_image(name, folders, descriptor.folder)
        used[f"{place}/{(own := plain_name(f'{language}-{name}'))}"] = pictures[name]
        return own

    try:
        if not sections:
            raise InputError(msg("the package has no LaTeX for it"))
        if sum(len(text.encode()) for _, text in sections) > MAX_KIB * KIB // 2:
            raise InputError(msg("it is too long"))
        blocks = []
        for title, text in sections:
            if title == samples_before:
                blocks.append("{{remainingsamples}}")
            markdown = to_markdown(text, image_named)
            blocks.append(f"## {title}\n\n{markdown}" if title else markdown)
        draft.files |= used | {f"{stem}.md": ("\n\n".join(blocks) + "\n").encode()}
        return True
    except InputError as error:
        why = error.message
    if pdf:
        draft.files[name := f"{stem}.pdf"] = pdf
    elif sections:
        blocks = [f"\\section*{{{title}}}\n{text}" if title else text for title, text in sections]
        draft.files[name := f"{stem}.tex"] = ("\n\n".join(blocks) + "\n").encode()
        draft.files |= {f"{place}/{plain_name(file)}": path for file, path in pictures.items()}
    else:
        return False
    draft.lost.append(
        msg(
            "{path} is not in Markdown, so 'grader statement' cannot show it: {cause}.",
            path=name,
            cause=why,
        )
    )
    return True


def _add_examples(
    descriptor: Descriptor, language: str, samples: Sequence[str], draft: Draft
) -> None:
    """Keep what the statement shows for a sample, where that differs from the sample's files."""
    shown = (sorted(each.glob("example.*[0-9]")) for each in _folders(descriptor, language))
    examples = next((paths for paths in shown if len(paths) == len(samples)), [])
    for sample, example in zip(samples, examples, strict=False):
        for end, path in ((".in", example), (".ans", Path(f"{example}.a"))):
            own = draft.files[f"data/{sample}{end}"]
            if inside(descriptor.folder, path).is_file() and isinstance(own, Cleaned):
                text = text_of(path).rstrip() + "\n"
                if text.encode().split() != b"".join(clean_chunks(own.path)).split():
                    for use in ("statement", "download"):
                        draft.files[f"data/{sample}{end}.{use}"] = text.encode()
