"""The frameworks of unit tests. To add one, subclass `Framework`, and list it here."""

from grader.judging.unit_tests.framework import Framework, TeacherFiles
from grader.judging.unit_tests.junit import JUnit
from grader.judging.unit_tests.python import Pytest, Unittest
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.problem.package import Problem

_FRAMEWORKS = (JUnit(), Pytest(), Unittest())  # The first that recognises the files runs them.


def framework_of(problem: Problem) -> Framework:
    if not (tests := TeacherFiles.of(problem).tests):
        cause = msg(
            "Only an exercise can have unit tests. Name them under 'unit_tests' in its YAML."
        )
        raise InputError(cause)
    return next(each for each in _FRAMEWORKS if each.recognises(tests))
