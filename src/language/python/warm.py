"""Forks a run of one program for each request: `python -c THIS SCRIPT|-c CODE [ARGUMENTS]`.

`process/unix/warm.rs` describes the messages, which pass on stdin.
"""

from __future__ import annotations

import sys

# Nothing may be imported from the folder that the program runs in.
del sys.path[0]
AT_START = set(sys.modules)

import _socket
import atexit
import gc
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

# Importing one of these leaves no state, but for `random`, which seeds itself again after a fork.
PRELOADED = """array bisect collections copy dataclasses datetime decimal fractions functools heapq itertools json math
operator queue random re statistics string threading typing"""
IS_INLINE = sys.argv[1] == "-c"
PATH = "<string>" if IS_INLINE else os.path.abspath(sys.argv[1])
ARGUMENTS = ["-c", *sys.argv[3:]] if IS_INLINE else sys.argv[1:]


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def preload() -> None:
    scripts = [word for word in sys.argv[1:] if word.endswith(".py") and os.path.isfile(word)]
    texts = [read(path).decode("latin-1") for path in scripts] + sys.argv[1:]
    lines = [line for text in texts for line in text.splitlines() if "import" in line.lower()]
    words = "".join(sign if sign.isalnum() else " " for sign in " ".join(lines)).split()
    for name in set(PRELOADED.split()).intersection(words):
        __import__(name)
    folders = {os.path.dirname(os.path.realpath(path)) for path in scripts}
    own = [os.path.join(folder, name) for folder in folders for name in set(sys.modules) - AT_START]
    if any(os.path.exists(f"{path}.py") or os.path.exists(f"{path}/__init__.py") for path in own):
        sys.exit("the program has a module of its own with a standard one's name")


def serve() -> CodeType:
    """Returns only in a child, with the code to run."""
    control = _socket.socket(fileno=0)
    known = None
    gc.freeze()
    os.write(0, b"!")
    while True:
        request, attached, _, _ = control.recvmsg(8192, _socket.CMSG_SPACE(12))
        if not request:
            sys.exit()
        streams = memoryview(attached[0][2]).cast("i").tolist()
        source = sys.argv[2] if IS_INLINE else read(PATH)
        if source != known:
            known, code = source, compile(source, PATH, "exec", dont_inherit=True)
        child = os.fork()
        if child == 0:
            control.detach()
            for target, stream in enumerate(streams):
                os.dup2(stream, target)
        for stream in streams:
            os.close(stream)
        if child == 0:
            sys.argv = ARGUMENTS + [os.fsdecode(word) for word in request[4:].split(b"\0")[:-1]]
            return code
        _, status, usage = os.wait4(child, 0)
        microseconds = round((usage.ru_utime + usage.ru_stime) * 1e6)
        os.write(0, f"{status} {microseconds} {usage.ru_maxrss}".encode())


def settle() -> None:
    os.setsid()
    sys.path.insert(0, "" if IS_INLINE else os.path.dirname(os.path.realpath(PATH)))
    for number, name in enumerate(["stdin", "stdout", "stderr"]):
        old = getattr(sys, name)
        mode, buffering = "w" if number else "r", 1 if name == "stderr" else -1
        new = open(number, mode, buffering, old.encoding, old.errors, "\n", closefd=False)  # noqa: SIM115
        vars(sys)[name] = vars(sys)[f"__{name}__"] = new


def exit_code_of(code: CodeType) -> int:
    module = sys.modules["__main__"] = type(sys)("__main__")
    if not IS_INLINE:
        module.__file__ = PATH
    try:
        exec(code, vars(module))  # noqa: S102
    except SystemExit as end:
        if end.code is None or isinstance(end.code, int):
            return (end.code or 0) & 0xFF
        print(end.code, file=sys.stderr)
        return 1
    except BaseException as error:  # noqa: BLE001
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error, error.__traceback__)
        return 1
    return 0


def flush() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()


def main() -> None:
    if sys.implementation.name != "cpython":
        sys.exit("another Python ends in another way")
    preload()
    code = serve()
    settle()
    exit_code = exit_code_of(code)
    # Of all that Python does at its end, only these steps can be seen. The rest takes longer than a small case.
    if "threading" in sys.modules:
        vars(sys.modules["threading"])["_shutdown"]()
    atexit._run_exitfuncs()
    flush()
    del sys.modules["__main__"]
    gc.collect()
    flush()
    os._exit(exit_code)


main()
