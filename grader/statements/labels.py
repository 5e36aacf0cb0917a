"""The labels of a statement and of a booklet's cover, in the statement's language."""

from collections.abc import Sequence

from msgspec import Struct

from grader.model.letters import letter
from grader.model.limits import RunLimits
from grader.model.messages import Message, msg
from grader.statements.document import Sheet


class Labels(Struct, frozen=True, kw_only=True):
    """The words that the writers put around a text."""

    label: str  # Stands above the title.
    limits: list[tuple[str, str]]  # Names and values, below the title.
    allowances: list[tuple[str, str]]
    remark: str
    input: str  # The sample's number follows this and the next two.
    output: str
    dialogue: str
    judge: str
    program: str
    next_pass: str


class Cover(Struct, frozen=True, kw_only=True):
    title: str
    subtitle: str
    language: str
    columns: list[str]
    rows: list[list[str]]
    remarks: list[str]
    page: str  # The heading of a PDF's column of page numbers.


def _figures(limits: RunLimits | None, language: str) -> tuple[str, str]:
    if limits is None:
        return "—", "—"
    seconds = msg("{seconds}", seconds=float(limits.time_s)).render(language)
    return f"{seconds}\xa0s", f"{limits.memory_mib}\xa0MiB"


def labels_for(sheet: Sheet, problem_letter: str = "") -> Labels:
    def text(message: Message) -> str:
        return message.render(sheet.language)

    above = [text(msg("Problem {letter}", letter=problem_letter))] if problem_letter else []
    if sheet.editorial:
        above.append(text(msg("Solution")))
    time, memory = usual = _figures(sheet.limits, sheet.language)
    limits = [(text(msg("Time limit")), time), (text(msg("Memory limit")), memory)]
    allowances = []
    for granted, names in sheet.allowances.items():
        changed = [figure for figure in _figures(granted, sheet.language) if figure not in usual]
        allowances.append((", ".join(names), ",\xa0".join(changed)))
    return Labels(
        label=" — ".join(above),
        limits=[] if sheet.editorial or not sheet.limits else limits,
        allowances=[] if sheet.editorial else allowances,
        remark="" if sheet.editorial else text(sheet.remark),
        input=text(msg("Sample call") if sheet.shows_calls else msg("Sample input")),
        output=text(msg("Sample result") if sheet.shows_calls else msg("Sample output")),
        dialogue=text(msg("Sample interaction")),
        judge=text(msg("Judge")),
        program=text(msg("Your program")),
        next_pass=text(msg("Next pass")),
    )


def cover_for(sheets: Sequence[Sheet], title: str | None) -> Cover | None:
    """Return a booklet's cover, or None for a single sheet with no title."""
    if len(sheets) == 1 and title is None:
        return None
    languages = [sheet.language for sheet in sheets]
    language, editorial = max(languages, key=languages.count), sheets[0].editorial
    kind = (msg("Solutions") if editorial else msg("Problem set")).render(language)
    count = msg("This booklet has {count} problems.", count=len(sheets))
    remarks = [count if len(sheets) > 1 else msg("This booklet has one problem.")]
    if not editorial and any(sheet.allowances for sheet in sheets):
        remarks.append(msg("Some languages have other limits, given under each problem's title."))
    columns = (msg("Problem"), msg("Time limit"), msg("Memory limit"))
    return Cover(
        title=title or kind,
        subtitle=kind if title else "",
        language=language,
        columns=[column.render(language) for column in columns],
        rows=[[letter(n), s.title, *_figures(s.limits, language)] for n, s in enumerate(sheets)],
        remarks=[remark.render(language) for remark in remarks],
        page=msg("Page").render(language),
    )
