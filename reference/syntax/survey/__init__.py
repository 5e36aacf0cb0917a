"""What a program uses and defines, read off its syntax tree.

    facts = survey("from math import sqrt as s\\nprint(s(2))", "python")
    assert Fact(FactKind.CALL, ("math", "sqrt"), line=2) in facts

Nothing is run and few types are known. Where a name may be the program's own, it is taken to be.
"""

from reference.syntax.survey._facts import Fact, FactKind
from reference.syntax.survey._survey import survey, survey_files

__all__ = ["Fact", "FactKind", "survey", "survey_files"]
