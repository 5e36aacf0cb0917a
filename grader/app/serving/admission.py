"""Checking the language and size of what is sent to the server."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct, structs

from grader.app.serving.loading import LoadedProblem
from grader.app.serving.sent_files import admit_sent, code_among
from grader.judging.admission import admit, as_submission
from grader.languages.projects.selection import MAX_CODE_KIB, MAX_FILES
from grader.languages.sources import language_of
from grader.languages.toolchain import MissingToolchainError, is_installed
from grader.model.errors import InputError, LanguageNotAllowedError, SourceTooLargeError
from grader.model.language import Language
from grader.model.messages import msg
from grader.problem.exercises.kinds.code import PRELUDE
from grader.problem.functions.calls import parse_call
from grader.problem.functions.signature import spec_in
from grader.problem.package import allows
from grader.storage.text import tidied
from grader.workspace.settings import Settings


class Admitted(Struct, frozen=True):
    """A source, or a set of files, that the problem takes."""

    name: str
    language: str  # It may be empty for files that came while the problem could not be read.
    text: str = ""  # Of a lone source.
    files: dict[str, bytes] = {}  # Of a set, as they were sent.
    texts: dict[str, str] = {}  # Of a set's files of code.


class Admission:
    """The languages and the size that one problem takes. While it cannot be read, that is any
    language on offer, up to the settings' size."""

    most_files = MAX_FILES

    def __init__(
        self, loaded: LoadedProblem | None, offered: Mapping[str, Language], settings: Settings
    ) -> None:
        self._problem = problem = loaded.snapshot.problem if loaded else None
        self._known = settings.languages
        self.takes_answers = bool(problem and problem.task.takes_answers)
        taken = {k: v for k, v in offered.items() if not problem or allows(problem, v)}
        self.languages = {} if self.takes_answers else taken
        self.limit_kib = problem.limits.code if problem else settings.limits.code
        self.total_kib = max(MAX_CODE_KIB, self.limit_kib)
        self.has_samples = not loaded or bool(loaded.snapshot.samples and not self.takes_answers)
        self.takes_input = bool(loaded and _may_run_on_own_input(loaded))
        self.takes_calls = bool(problem and problem.task.takes_calls)
        self.is_interactive = bool(problem and problem.task.hides_input)
        starters = problem.exercise.starters if problem and problem.exercise else {}
        self.starters = {key: starters[key] for key in self.languages if key in starters}

    def language_of(self, path: Path) -> Language | None:
        return language_of(path, self.languages)

    def language_to_suggest(self, last_used: str) -> str:
        """Return the language last used if the problem takes it. Or else return one that has
        starter code, the solution's if possible, or the problem's only language, if any."""
        if last_used in self.languages:
            return last_used
        usual = [key for key, each in self.languages.items() if each.extensions]  # Not PyPy.
        if started := [key for key in usual if key in self.starters]:
            exercise = self._problem and self._problem.exercise
            own = exercise and exercise.solution and self.language_of(exercise.solution)
            return own.key if own and own.key in started else started[0]
        return usual[0] if len(usual) == 1 else ""

    def check_input(self, text: str) -> None:
        """Raise InputError if a program cannot be run on this input of the student's."""
        if not self._problem:
            raise InputError(msg("This problem is being prepared. Try again in a moment."))
        if not self.takes_input:
            raise InputError(msg("This problem's programs cannot be run on an input of your own."))
        if self.takes_calls:
            signature = spec_in(self._problem.task_files).signature
            try:
                parse_call(signature, text)
            except InputError as error:
                if "type" not in error.message.arguments:
                    raise
                # Its own words are for the teacher, who could also change the signature.
                value, wanted = (error.message.arguments[key] for key in ("value", "type"))
                why = msg("{value} is not of the type {type}.", value=value, type=wanted)
                raise InputError(why) from None

    def is_starter(self, text: str) -> bool:
        return any(text.strip() == tidied(each).strip() for each in self.starters.values())

    def admit(self, path: Path, data: bytes, language: Language | None) -> Admitted:
        """Take a source in one of `languages`. Raises InputError if it is too large."""
        if not language and not self.language_of(path) and language_of(path, self._known):
            raise self._not_offered(path.name)
        if self._problem:
            taken = admit(self._problem, self.languages, path, data, language)
        else:
            taken = as_submission(self.languages, path, data, language, self.limit_kib)
        return Admitted(taken.name, taken.language.key, taken.source.text)

    def admit_files(self, name: str, files: dict[str, bytes], chosen: Language | None) -> Admitted:
        """Take several files, a folder or a zip. Raises InputError, in words for a student."""
        try:
            return self._admit_files(name, files, chosen)
        except InputError as error:
            said = error.message
            if ", " in name and said.arguments.get("path") == name:  # It only lists loose files.
                said = structs.replace(said, arguments=said.arguments | {"path": msg("The upload")})
            raise InputError(said) from None

    def _admit_files(self, name: str, files: dict[str, bytes], chosen: Language | None) -> Admitted:
        try:
            if not self._problem:
                texts = code_among(self._known, name, files, self.limit_kib)
                return Admitted(name, chosen.key if chosen else "", files=files, texts=texts)
            taken = admit_sent(self._problem, self._known, name, files, chosen, self.limit_kib)
        except SourceTooLargeError as error:
            why = msg(
                "{path} is larger than the limit of {size} KiB for a file of code. Shorten it, or "
                "leave it out if it is not part of your program.",
                path=str(error.message.arguments["path"]).removeprefix(f"{name}/"),
                size=self.limit_kib,
            )
            raise InputError(why) from None
        except (LanguageNotAllowedError, MissingToolchainError):
            raise self._not_offered(name) from None
        if not self.takes_answers and taken.language.key not in self.languages:
            raise self._not_offered(name)
        return Admitted(name, taken.language.key, files=files, texts=taken.texts)

    def _not_offered(self, name: str) -> InputError:
        return InputError(
            msg(
                "{path} is in a language that this problem does not take. It takes: {languages}.",
                path=name,
                languages=", ".join(each.name for each in self.languages.values()),
            )
        )


def _may_run_on_own_input(loaded: LoadedProblem) -> bool:
    """A program can print the problem's files that lie beside it. Where no sample shows its output,
    a run must not become the way to read those that students are not given."""
    problem = loaded.snapshot.problem
    beside = {name for files in problem.included.files.values() for name in files}
    has_unseen = bool(beside - loaded.handout.provided.keys()) or PRELUDE in problem.task_files
    is_runnable = problem.task.takes_input and not problem.task.takes_answers
    return is_runnable and bool(loaded.snapshot.samples or not has_unseen)


def installed(languages: Mapping[str, Language]) -> dict[str, Language]:
    return {key: each for key, each in languages.items() if is_installed(each)}
