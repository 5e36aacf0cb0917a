"""Decides from a file alone whether it is a source to judge, or why it is skipped."""

import errno
import re
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct, structs

from grader.classroom.handed_in import SubmittedFile
from grader.classroom.intake import kinds
from grader.classroom.intake.flat_names import name_key
from grader.classroom.intake.kinds import MayScore
from grader.classroom.intake.layouts import Download, OwnedFile
from grader.classroom.intake.mapping import MappingRule, MappingRules
from grader.classroom.intake.matching import stem_of
from grader.classroom.intake.walking import EntryKind
from grader.grading.doubts import SkippedFile
from grader.languages.sources import language_of
from grader.model.language import Language
from grader.model.messages import Message, msg
from grader.model.patterns import lazy_pattern
from grader.storage.unpacked import ArchiveCache

_START_BYTES = 4096
_TEST_NAME = lazy_pattern(r"(?i:conftest|setup|tests?([_-].*)?|.*[_.-]tests?)|Test[A-Z].*|.*Tests?")
_TEST_CODE = lazy_pattern(
    rb"(?m)^\s*(import|from) +(unittest|pytest|setuptools|(static )?org\.junit)|^def test_"
    rb"|^func Test\w*\(\w+ \*testing\.T\)"
)
# A course's own script that compiles the student's program, and runs it on tests.
_BUILDS_AND_RUNS = lazy_pattern(
    rb"(?s)\A(?=.*\bsubprocess\b).*[\"'](?:gcc|g\+\+|make|javac|diff)\b"
)
_OF_A_TOOL = msg("It holds unit tests, or belongs to a tool.")
NO_OWNER = msg("Its name does not say whose it is.")
_Skipped = tuple[Message, MayScore]


class Item(Struct, frozen=True, kw_only=True):
    """A classified file: a `source` to judge, or else `why` it is skipped."""

    one: OwnedFile
    rule: MappingRule
    owner: str  # tells students apart before they are enrolled; empty for nobody
    problems: tuple[str, ...]  # those that it may be for; empty means any
    is_only_a_name: bool  # Nothing but this file's own name says that its student exists.
    source: SubmittedFile | None = None
    why: Message = kinds.NOT_A_SOURCE
    may_score: MayScore = MayScore.NO
    parts: tuple["Item", ...] = ()  # every file of the program that it stands for
    dated_by: tuple["Item", ...] = ()  # the files that say when it came, if not all of its parts

    def skipped(self, why: Message, may_score: MayScore) -> "Item":
        return structs.replace(self, source=None, why=why, may_score=may_score)

    def as_skipped(self) -> SkippedFile:
        unsettled = self.may_score is MayScore.YES
        return SkippedFile(
            path=self.one.found.path,
            student=None,
            why=self.why,
            unsettled=unsettled,
            problems=self.problems if unsettled else (),
            later_attempts=self.one.later_attempts,
        )


class FileClassifier(Struct, frozen=True):
    download: Download
    languages: Mapping[str, Language]
    cache: ArchiveCache
    rules: MappingRules

    def classify(self, one: OwnedFile) -> Item:
        rule, matcher = self.rules.of(one.found.parts), self.download.matcher
        owner, name = (one.student.key, one.student.name) if one.student else ("", "")
        if rule.student:
            owner, name = f"stated:{rule.student.text()}", name or rule.student.text()
        sure = rule.problem or matcher.sure_problem(one.hints, name)
        item = Item(
            one=one,
            rule=rule,
            owner=owner,
            problems=(sure,) if sure else (),
            is_only_a_name=owner.startswith("file:")
            and not one.is_in_zip
            and name_key(name) not in self.download.known,
        )
        try:
            source = self._source(one, rule)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):  # No fault of the student's.
                raise
            source = kinds.UNREADABLE, MayScore.YES
        if not isinstance(source, SubmittedFile):
            return item.skipped(*source)
        if one.doubt and not rule.student:
            return item.skipped(one.doubt, MayScore.YES)
        if not owner:
            return item.skipped(NO_OWNER, MayScore.YES)
        hints = one.hints[1:] if one.pasted else one.hints
        only = matcher.names[0] if len(matcher.names) == 1 else None
        by_name = matcher.problem_of(hints, name) or matcher.problem_of_module(one.name)
        source = structs.replace(
            source,
            problem=rule.problem or only or by_name,
            named=bool(rule.problem or matcher.problem_of(one.hints[:1], name)),
            mapped=bool(rule.problem),
        )
        return structs.replace(item, source=source)

    def _source(self, one: OwnedFile, rule: MappingRule) -> SubmittedFile | _Skipped:
        """Return the source, still without its student and problem, or why the file is not one."""
        if rule.ignore:
            return msg("mapping.yaml says to ignore it."), MayScore.NO
        if one.note:
            return one.note, MayScore.NO
        if one.fault:
            return one.fault, MayScore.YES
        is_source = bool(language_of(Path(one.name), self.languages))
        if one.found.kind is not EntryKind.FILE:
            return _not_a_file(one, is_source or one.pasted)
        if one.pasted:
            return self._typed(one, rule)
        start = kinds.read_start(one.found.file, _START_BYTES)
        is_meant = rule.depth == len(one.found.parts)  # The mapping names this very file.
        if not is_source:
            why, may_score = kinds.why_not_judged(one.name, start)
            # A language given to a folder is not meant for the executables and notes in it.
            is_meant = is_meant or (why == kinds.UNKNOWN_LANGUAGE and may_score is MayScore.YES)
            if not (rule.language and is_meant):
                return why, may_score
        elif really := kinds.real_kind(start):
            return really, MayScore.YES
        elif not is_meant and (skipped := self._not_a_program(one, start)):
            return skipped
        return _submitted_file(one, rule.language)

    def _not_a_program(self, one: OwnedFile, start: bytes) -> _Skipped | None:
        """Say why a source is no answer, if it is a unit test, a tool's script or empty. A script
        or an empty file that is named for a problem is still an answer."""
        stem = stem_of(one.name)
        if _TEST_NAME.fullmatch(stem) and _TEST_CODE.search(start):
            return _OF_A_TOOL, MayScore.NO
        if one.name == "module-info.java":
            return _OF_A_TOOL, MayScore.NO
        if self.download.matcher.problem_of([stem], ""):
            return None
        if stem.lower().startswith("test") and _BUILDS_AND_RUNS.search(start):
            return _OF_A_TOOL, MayScore.NO
        is_installed = start.startswith(b"#!/") or stem.endswith(("activate_this", "-script"))
        if one.found.among_tools and is_installed:
            return _OF_A_TOOL, MayScore.NO
        return None if start.strip() else (kinds.EMPTY, MayScore.NO)

    def _typed(self, one: OwnedFile, rule: MappingRule) -> SubmittedFile | _Skipped:
        from grader.classroom.intake import pasted

        page = pasted.read_page(one.found.file) if one.text is None else one.text
        text = pasted.typed_text(page)
        guess = pasted.guessed_language(text, self.languages)
        language = rule.language or (guess and guess.key)
        if re.search(r"(?i)<img\b", page) and not rule.language:  # A picture may hold code.
            return kinds.DOCUMENT, MayScore.YES
        if not language:
            if kinds.looks_like_code(text):
                return kinds.UNKNOWN_LANGUAGE, MayScore.YES
            has_link = "://" in text or bool(re.search(r"(?i)<a\s", page))
            if not (said := " ".join(text.split())[:200]):
                return kinds.EMPTY, MayScore.NO
            why = msg("It is a note, not a program: {text}", text=said)
            return why, MayScore.YES if has_link else MayScore.NO
        (file := self.cache.new_path()).write_bytes(text.encode())
        name = "onlinetext" + Path(self.languages[language].source).suffix
        return structs.replace(_submitted_file(one, language), name=name, file=file, pasted=True)


def _submitted_file(one: OwnedFile, language: str | None) -> SubmittedFile:
    return SubmittedFile(
        student="",
        path=one.found.path,
        name=one.name,
        file=one.found.file,
        problem=None,
        language=language,
        resubmission=one.resubmission,
        late=one.late,
        later_attempts=one.later_attempts,
    )


def _not_a_file(one: OwnedFile, is_source: bool) -> _Skipped:
    """Classify what cannot be read by its name alone: a locked README holds no grade back."""
    found = one.found
    if found.fault:
        why = msg("It was not unpacked: {cause}", cause=found.fault)
    else:
        why = kinds.NOT_FILES[found.kind]
    if found.kind in (EntryKind.TOOL_FOLDER, EntryKind.EMPTY_FOLDER):
        return why, MayScore.NO
    may_be_a_student = found.kind is EntryKind.LINK and not one.is_in_folder and "." not in one.name
    if found.is_folder or is_source or may_be_a_student:
        return why, MayScore.YES
    return why, kinds.why_not_judged(one.name, None)[1]
