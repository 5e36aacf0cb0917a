"""Judging by a teacher's unit tests, each of which runs in a process of its own.

A `Framework` builds the student's code and says how to start a runner, from runtime/. The runner
gets the tests on its standard input, and answers with reports.
"""
