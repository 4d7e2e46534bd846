"""A pytest plugin that runs the tests that the harness wants, and tells it of each. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import re
from collections.abc import Generator
from typing import Any

import pytest
from harness_events import CANARY, PATH, harness_must_fail, has_wanted, is_wanted, marks_of, tell


def id_of(node: str) -> str:
    """The names that a JUnit report would give it."""
    path, bracket, parameters = node.partition("[")
    file, *names = path.split("::")
    *classes, name = [re.sub(r"\.py$", "", file).replace("/", "."), *names]
    test = f"{'.'.join(classes)}/{name}" if classes else name
    return re.sub(r"[\r\n]", " ", test + bracket + parameters)


def reason(report: Any) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    return str(crash.message if crash else report.longreprtext).strip()


class Canary(pytest.Function):
    def repr_failure(self, excinfo: Any, style: Any = None) -> str:
        """Nobody reads it, and a traceback takes as long as fifty tests."""
        return "as it should"


class Reporter:
    # A test may call `pytest.main`, and that run is not ours.
    is_registered = False

    def __init__(self) -> None:
        self.is_settled = False
        self.module: Any = None
        self.items: dict[str, Any] = {}
        self.result: dict[str, Any] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> Any:
        if not isinstance(collector, pytest.Module):
            return None
        if not has_wanted(id_of(collector.nodeid)):
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        self.module = collector
        tell("loading", scope=id_of(collector.nodeid))
        return None

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            scope = id_of(report.nodeid).replace("/", ".").strip(".")
            # Each frame is a line and an indented line.
            log = re.sub(r"(?m)^(<frozen |\S*/(_pytest|importlib)/).*\n( .*\n)*", "", report.longreprtext)
            tell("broken", scope=scope, message="", log=log[-8000:])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Generator[None, None, None]:
        yield
        items[:] = [item for item in items if is_wanted(id_of(item.nodeid))]
        module = items[-1].getparent(pytest.Module) if items else self.module
        if module:
            items.append(Canary.from_parent(module, name=CANARY, callobj=harness_must_fail))
        self.items = {item.nodeid: item for item in items}

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.result = {"outcome": "error", "message": "the test did not run", "seconds": 0.0}
        self.is_settled = False
        tell("began", id=id_of(nodeid))

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.result["seconds"] += report.duration
        if self.is_settled:
            return
        if report.failed:
            outcome = "failed" if report.when == "call" else "error"
            log = report.longreprtext[-8000:]
            self.result.update(outcome=outcome, message=reason(report)[:1000], log=log)
            self.is_settled = True
        elif report.skipped or report.when == "call":
            self.result.update(outcome=report.outcome, message="")

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        function = getattr(self.items.get(nodeid), "function", None)
        tell("ended", id=id_of(nodeid), **self.result, **marks_of(function))


def pytest_load_initial_conftests(early_config: Any, args: list[str]) -> None:
    # With several workers, nobody could say which test hangs.
    if PATH and early_config.pluginmanager.hasplugin("xdist"):
        args.append("-n0")


def pytest_configure(config: Any) -> None:
    if PATH and not Reporter.is_registered:
        Reporter.is_registered = True
        config.option.maxfail = 0
        config.pluginmanager.register(Reporter())
