"""Stands in for `python -m unittest`. It runs the tests that the harness wants, and tells it of each."""

from __future__ import annotations

import importlib
import os
import re
import sys
import traceback
import unittest
from collections.abc import Iterator
from time import perf_counter
from typing import Any

import harness_events
from harness_events import has_wanted, is_wanted, marks_of, tell


class Canary(unittest.TestCase):
    def harness_must_fail(self) -> None:
        harness_events.harness_must_fail()


def id_of(test: unittest.TestCase) -> str:
    return "/".join(test.id().rsplit(".", 1))


def tests_in(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from tests_in(test) if isinstance(test, unittest.TestSuite) else [test]


def log_of(error: Any) -> str:
    """The traceback, without the frames of unittest itself."""
    trace = traceback.TracebackException(*error)
    own = os.path.dirname(unittest.__file__), "<frozen ", __file__, os.path.dirname(importlib.__file__)
    trace.stack[:] = [frame for frame in trace.stack if not frame.filename.startswith(own)]
    return "".join(trace.format()).replace(os.getcwd() + os.sep, "")[-8000:]


class Suite(unittest.TestSuite):
    _cleanup = False

    def __iter__(self) -> Iterator[Any]:
        """A class is set up just after its first test is taken."""
        last = None
        for test in super().__iter__():
            if type(test) is not last:
                last = type(test)
                tell("loading", scope=f"{last.__module__}.{last.__qualname__}")
            yield test


class Result(unittest.TestResult):
    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.result = {"outcome": "error", "message": "the test did not run"}
        self.started = perf_counter()
        tell("began", id=id_of(test))

    def stopTest(self, test: unittest.TestCase) -> None:
        marks = marks_of(getattr(test, test._testMethodName))
        tell("ended", id=id_of(test), seconds=perf_counter() - self.started, **self.result, **marks)
        super().stopTest(test)

    def fail(self, test: Any, outcome: str, error: Any) -> None:
        message = f"{error[0].__name__}: {error[1]}"[:1000]
        fixture = re.fullmatch(r"(setUp|tearDown)\w+ \((.*)\)", test.id())
        if not fixture:
            self.result = {"outcome": outcome, "message": message, "log": log_of(error)}
        elif fixture[1] == "setUp":
            tell("broken", scope=fixture[2], message=message, log=log_of(error))

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.fail(test, "error", err)

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.fail(test, "failed", err)

    def addSubTest(self, test: unittest.TestCase, subtest: Any, err: Any) -> None:
        if err:
            self.fail(test, "failed" if issubclass(err[0], AssertionError) else "error", err)

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.result = {"outcome": "passed"}

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.addSuccess(test)

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.result = {"outcome": "failed", "message": "it was expected to fail"}

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.result = {"outcome": "skipped"}


class Runner:
    def run(self, suite: Any) -> Result:
        tests = []
        for test in tests_in(suite):
            # This is how the loader stands in for a module that it could not import.
            if type(test).__name__ == "_FailedTest":
                log = str(vars(test)["_exception"])[-8000:]
                tell("broken", scope=test._testMethodName, message="", log=log)
            elif is_wanted(id_of(test)) and type(test).__name__ != "ModuleSkipped":
                tests.append(test)
        result = Result()
        Suite([*tests, Canary("harness_must_fail")]).run(result)
        return result


class Loader(unittest.TestLoader):
    def _get_module_from_name(self, name: str) -> Any:
        """Discovery imports each module here."""
        if not has_wanted(name):
            raise unittest.SkipTest("none of its tests is wanted")
        tell("loading", scope=name)
        return importlib.import_module(name)


def load(paths: list[str]) -> unittest.TestSuite:
    suite = unittest.TestSuite()
    for path in paths:
        name = path[: -len(".py")].replace("/", ".")
        if not has_wanted(name):
            continue
        tell("loading", scope=name)
        sys.path.append(os.path.dirname(os.path.abspath(path)))
        try:
            suite.addTests(unittest.defaultTestLoader.loadTestsFromModule(import_file(name)))
        except (Exception, SystemExit):  # noqa: BLE001 (whatever a student's module raises)
            tell("broken", scope=name, message="", log=log_of(sys.exc_info()))
    return suite


def import_file(name: str) -> Any:
    """A folder such as `test`, with no `__init__.py`, would lose to Python's own package of that name."""
    top = name.partition(".")[0]
    if top != name and top not in sys.modules and not os.path.exists(f"{top}/__init__.py"):
        sys.modules[top] = type(sys)(top)
        sys.modules[top].__path__ = [os.path.abspath(top)]
    return importlib.import_module(name)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--files"]:
        paths, sys.argv[1:] = sys.argv[2:], []
        Runner().run(load(paths))
    else:
        runner: Any = Runner()
        unittest.main(module=None, testRunner=runner, testLoader=Loader())
