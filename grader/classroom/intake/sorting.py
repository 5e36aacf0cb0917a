"""One file becomes a handin or a leftover."""

from collections.abc import Mapping
from pathlib import Path

from grader.classroom.handed_in import Handin, Leftover, Student
from grader.classroom.intake import kinds
from grader.classroom.intake.layouts import Owned
from grader.classroom.intake.mapping import Rule
from grader.classroom.intake.matching import Matcher, plain_words
from grader.classroom.intake.walking import Kind
from grader.languages.sources import language_of
from grader.model.language import Language
from grader.model.messages import Message, msg
from grader.storage.unpacked import Shelf

_START_BYTES = 4096


class Sorter:
    def __init__(self, matcher: Matcher, languages: Mapping[str, Language], shelf: Shelf) -> None:
        self._matcher, self._languages, self._shelf = matcher, languages, shelf

    def sorted(
        self, one: Owned, student: Student | None, rule: Rule, fault: Message | None
    ) -> Handin | Leftover:
        def left(why: Message, unsettled: bool) -> Leftover:
            key = student.key if student else None
            return Leftover(path=one.found.path, student=key, why=why, unsettled=unsettled)

        if rule.ignore:
            return left(msg("mapping.yaml says to ignore it."), False)
        if fault:
            return left(fault, True)
        if one.found.kind is not Kind.FILE:
            return left(*kinds.NOT_FILES[one.found.kind])
        file, name, language = one.found.file, one.name, rule.language
        try:
            with file.open("rb", buffering=0) as stream:
                start = stream.read(_START_BYTES)
            text = kinds.pasted_text(file) if one.pasted else ""
        except OSError:
            return left(kinds.UNREADABLE, True)
        if one.pasted:
            guess = kinds.guessed_language(text, self._languages)
            if not (language := language or (guess.key if guess else None)):
                if kinds.looks_like_code(text):
                    return left(kinds.UNKNOWN_LANGUAGE, True)
                said = " ".join(text.split())[:200]
                why = msg("It is a note, not a program: {text}", text=said)
                return left(why if said else msg("It is empty."), "://" in text)
            (file := self._shelf.new_path()).write_bytes(text.encode())
            name = "onlinetext" + Path(self._languages[language].source).suffix
        elif not language_of(Path(name), self._languages):
            why, unsettled = kinds.why_not_judged(name, start)
            # A language given to a folder is not meant for the executables and notes in it.
            is_meant = rule.depth == len(one.found.parts) or why == kinds.UNKNOWN_LANGUAGE
            if not (language and is_meant):
                return left(why, unsettled)
        if student is None:
            return left(msg("Its name does not say whose it is."), True)
        problem, resubmission = self._problem(one, student)
        return Handin(
            student=student.key,
            path=one.found.path,
            name=name,
            file=file,
            problem=rule.problem or problem,
            language=language,
            resubmission=resubmission,
            late=one.late,
            named=bool(rule.problem or self._matcher.problem_of(one.hints[:1], student.name)),
        )

    def _problem(self, one: Owned, student: Student) -> tuple[str | None, int]:
        """In Canvas, `ex-2.c` is a resubmission unless the 2 is what names the problem."""
        matcher, hints = self._matcher, () if one.pasted else one.hints
        if len(matcher.names) == 1:
            is_its_name = (
                one.numbered and hints and _same(f"{hints[0]}-{one.numbered}", matcher.names[0])
            )
            return matcher.names[0], 0 if is_its_name else one.numbered
        problem = matcher.problem_of(hints or one.hints[1:], student.name)
        if one.numbered and hints:
            whole = matcher.problem_of([f"{hints[0]}-{one.numbered}"], student.name)
            if whole and whole != problem:
                return (None, one.numbered) if problem else (whole, 0)
        return problem, one.numbered


def _same(one: str, other: str) -> bool:
    return plain_words(one) == plain_words(other)
