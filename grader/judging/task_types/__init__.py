"""Task types: how a submission is built, and how it is run on one test.

To add one, write a file here whose `TASK_TYPE` is an instance of a subclass of `base.TaskType`,
and add the file's name to the list below.
"""

from importlib import import_module

from grader.judging.task_types.base import TaskType

_FILES = [
    "batch",  # The first is the type of a problem that names none.
    "interactive",
    "echo",
    "terminal",
    "function",
    "code",
    "unit_tests",
    "named_files",
    "submit_answer",
    "multi_pass",
    "interactive_multi_pass",
]
_ALL: list[TaskType] = [import_module(f"{__name__}.{name}").TASK_TYPE for name in _FILES]
TASK_TYPES = {each.traits.name: each for each in _ALL}
