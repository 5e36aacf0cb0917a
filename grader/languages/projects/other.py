"""Projects in any other language. Their files are saved in one folder."""

import re
from collections.abc import Iterable

from grader.languages.projects.base import Arrangement, Project, plain_name, stem_of, suffix_of
from grader.languages.sources import Layout
from grader.model.language import Language

_STARTS = re.compile(r"\b(?:fun|void|int|Task(?:<int>)?)\s+[mM]ain\s*\(|(?im:^[ \t]*program\s+\w+)")
_DEFINES = re.compile(r"(?:\b(?:class|interface|struct|enum|object)|(?m:^)fun) +(\w+)")


class OtherProject(Project):
    READS = r"(?i)read"
    TESTS = r"^(?:using (?:Xunit|NUnit)|import (?:org\.junit|kotlin\.test))\b"

    def starts(self, name: str) -> bool:
        # In C#, it may hold only statements.
        return name.rpartition("/")[2] == "Program.cs" or bool(_STARTS.search(self.texts[name]))

    def uses(self, name: str) -> Iterable[str]:
        words = set(re.findall(r"\w+", self.texts[name].casefold()))
        others = (each for each in self.texts if not self.starts(each))
        return (each for each in others if not words.isdisjoint(self._names_of(each)))

    def _names_of(self, name: str) -> list[str]:
        return [each.casefold() for each in (stem_of(name), *_DEFINES.findall(self.texts[name]))]

    def arrange(self, entry: str, language: Language) -> Arrangement:
        saved = {entry: language.source}
        for name in sorted(self.texts.keys() - {entry}):
            # Free Pascal looks for a unit's file in lower case.
            stem = stem_of(name) if language.multi_file else stem_of(name).lower()
            saved[name] = plain_name(stem + suffix_of(name), [*saved.values()])
        units = [name for name in saved if name != entry and language.multi_file]
        spare = [n for n in units if n not in self.reached(entry) and n not in self.provided]
        return Arrangement(
            language=language,
            texts={new: self.texts[name] for name, new in saved.items()},
            units=tuple(saved[name] for name in units),
            layout=Layout(
                entry=language.source,
                own_names={new: name for name, new in saved.items()},
                spare_units=tuple(saved[name] for name in spare),
            ),
        )
