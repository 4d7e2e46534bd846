"""What the plugins for pytest and unittest share: which tests to run, and where to tell of them."""

from __future__ import annotations

import os
import sys
from json import dumps
from typing import Any

CANARY = "harness_must_fail"

# A test may start a runner of its own, which must not speak for ours.
PATH = os.environ.pop("HARNESS_EVENTS", None)
# Tests replace `open` and `os.write` with mocks.
_write = os.write
_events = os.open(PATH or os.devnull, os.O_WRONLY | os.O_APPEND)
with open(os.path.join(os.path.dirname(__file__), "wanted"), encoding="utf-8") as _file:
    _kind, *_lines = _file.read().split("\n")
_ids = set(_lines)
_classes = {test.partition("/")[0] + "." for test in _ids}


def tell(event: str, **fields: object) -> None:
    line = dumps({"event": event, **fields}, ensure_ascii=False, default=float) + "\n"
    _write(_events, line.encode("utf-8", "replace"))


def is_wanted(test: str) -> bool:
    return test.endswith(CANARY) or (test in _ids) == (_kind == "only")


def has_wanted(module: str) -> bool:
    return _kind != "only" or any(name.startswith(module + ".") for name in _classes)


def marks_of(function: object) -> dict[str, object]:
    """What Gradescope's decorators say of a test."""
    is_visible = getattr(function, "__visibility__", "visible") == "visible"
    is_ranking = hasattr(function, "__leaderboard_column__")
    return {
        "points": 0 if is_ranking else getattr(function, "__weight__", None),
        "score": getattr(function, "__score__", None),
        "hidden": not is_visible or hasattr(function, "__hide_errors__"),
    }


def harness_must_fail() -> None:
    """It returns only if one of the usual assertions has been made to pass."""
    if "unittest" in sys.modules:
        case = sys.modules["unittest"].TestCase()
        checks: list[tuple[Any, tuple[object, ...]]] = [
            (case.assertEqual, (1, 2)),
            (case.assertAlmostEqual, (1.0, 2.0)),
            (case.assertTrue, (False,)),
            (case.assertFalse, (True,)),
            (case.assertIn, (1, [])),
        ]
        for check, arguments in checks:
            try:
                check(*arguments)
            except AssertionError:
                continue
            return
    assert 1 + 1 == len("three")
