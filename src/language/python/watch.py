"""Runs a Python solver in one of three ways: `watch.py check|sample|edit [-c DRIVER] SOURCE`."""

from __future__ import annotations

import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

MODE = sys.argv[1]
NOTES = os.open("harness-notes.txt", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
SEQUENCES = ("list", "str", "tuple", "deque", "bytes", "bytearray", "array")
noted: set[tuple[str, int]] = set()


def note(*fields: object) -> None:
    os.write(NOTES, ("\t".join(map(str, fields)) + "\n").encode(errors="replace"))


class Checked:
    """Stands for what is subscripted, and notes an index that is negative or out of range."""

    __slots__ = ("items", "line")

    def __init__(self, items: Any, line: int) -> None:
        self.items, self.line = items, line

    def check(self, index: Any) -> None:
        kind = type(self.items).__name__
        if type(index) is int and kind in SEQUENCES and not 0 <= index < len(self.items):
            what = "wrap" if -len(self.items) <= index < 0 else "range"
            if what == "range" or (what, self.line) not in noted:
                noted.add((what, self.line))
                note(what, self.line, index, kind, len(self.items))

    def __getitem__(self, index: Any) -> Any:
        self.check(index)
        return self.items[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self.check(index)
        self.items[index] = value

    def __delitem__(self, index: Any) -> None:
        self.check(index)
        del self.items[index]


def with_checks(source: bytes, path: str) -> Any:
    import ast

    tree = ast.parse(source, path)
    for node in list(ast.walk(tree)):
        # `a[-1]` and `a[~i]` count from the end on purpose.
        if isinstance(node, ast.Subscript) and not isinstance(
            node.slice, (ast.Slice, ast.UnaryOp, ast.Tuple)
        ):
            call = ast.Call(
                ast.Name("harness_checked", ast.Load()), [node.value, ast.Constant(node.lineno)], []
            )
            node.value = ast.copy_location(call, node)
    vars(builtins)["harness_checked"] = Checked
    return ast.fix_missing_locations(tree)


def calls_of(frame: FrameType | None) -> list[FrameType]:
    calls: list[FrameType] = []
    while frame is not None and len(calls) < 48:
        calls.append(frame)
        frame = frame.f_back
    return calls


def state_of(calls: list[FrameType], path: str) -> object:
    own = [call for call in calls if call.f_code.co_filename == path]
    scopes = [call.f_locals for call in own] + [call.f_globals for call in own[:1]]
    try:
        values = [value for scope in scopes for name, value in scope.items() if name != "__builtins__"]
        text = repr([value for value in values if not callable(value)])
    except (ValueError, RuntimeError):
        return ""
    # An object or an iterator may change and look the same, and so may a class or the dice.
    has_class = any(
        isinstance(value, type) and value.__module__ in ("__main__", "solver") for value in values
    )
    return "" if " at 0x" in text or has_class or "random" in sys.modules else hash(text)


def line_of(call: FrameType) -> int | None:
    """Some jumps have no line. Such a one ends the statement before it."""
    if call.f_lineno is not None:
        return call.f_lineno
    before = [line for start, _, line in call.f_code.co_lines() if line and start <= call.f_lasti]
    return before[-1] if before else None


def trace(path: str) -> None:
    import threading

    def on_event(call: FrameType, event: str, _: object) -> Any:
        if call.f_code.co_filename != path:
            return None
        if (event, call.f_lineno) not in noted:
            noted.add((event, call.f_lineno))
            note(call.f_lineno)
        return on_event

    threading.settrace(on_event)
    sys.settrace(on_event)


def sample(path: str) -> None:
    import threading
    import time

    is_cheap = True
    while True:
        time.sleep(0.004)
        # The newest thread is the likeliest to be at work.
        threads = [thread for thread in threading.enumerate() if not thread.daemon]
        calls = calls_of(sys._current_frames().get(threads[-1].ident or 0))
        places = [f"{call.f_code.co_filename}:{line_of(call)}" for call in calls]
        began = time.thread_time()
        note(state_of(calls, path) if is_cheap else "", *places)
        is_cheap = is_cheap and time.thread_time() - began < 0.02


def load(source: bytes, path: str, mode: str) -> Any:
    if MODE == "edit":
        if os.path.exists("harness-trace.txt"):
            trace(path)
        with open("harness-edit.txt", encoding="utf-8") as file:
            return compile(file.read(), path, mode, dont_inherit=True)
    if MODE == "sample":
        import threading

        # A start-up file may have imported it, and `state_of` asks whether the solver did.
        sys.modules.pop("random", None)
        sys.setswitchinterval(0.001)
        threading.Thread(target=sample, args=[path], daemon=True).start()
    tree = with_checks(source, path) if MODE == "check" else source
    return compile(tree, path, mode, dont_inherit=True)


def main() -> None:
    if sys.argv[2] == "-c":
        driver, sys.argv = sys.argv[3], ["-c", *sys.argv[4:]]
        exec(driver, {"__name__": "__main__", "compile": load})  # noqa: S102
        return
    sys.argv = sys.argv[2:]
    sys.path[0] = os.path.dirname(sys.argv[0])
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = sys.argv[0]
    with open(sys.argv[0], "rb") as file:
        code = load(file.read(), sys.argv[0], "exec")
    exec(code, vars(module))  # noqa: S102


main()
