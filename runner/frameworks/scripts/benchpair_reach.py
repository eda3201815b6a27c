"""Tells which functions of some files run for each benchmark.

runner/reach/script_lens.cpp has its protocol.
"""

import ast
import hashlib
import os
import sys
import threading
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, Dict, Iterator, List, Optional, Set, Tuple

PATH = os.environ.pop("BENCHPAIR_REACH")
REST = "."
# Any other decorator may do something with a function without calling it, as a compiler does.
PLAIN_DECORATORS = {"property", "setter", "deleter", "staticmethod", "classmethod", "abstractmethod",
                    "lru_cache", "cache", "cached_property", "contextmanager", "overload", "override"}
STARTS_A_PROCESS = {"subprocess.Popen", "os.fork", "os.forkpty", "os.system", "os.posix_spawn", "os.exec"}
# Since Python 3.12. It tells of a function once, and then costs nothing.
MONITORING: Any = getattr(sys, "monitoring", None)
FREE_TOOL = 4
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def tell(*words: str) -> None:
    with open(f"{PATH}.calls", "a", encoding="utf-8") as calls:
        print(*words, sep="\t", file=calls)


def is_plain(decorator: ast.expr) -> bool:
    named = decorator.func if isinstance(decorator, ast.Call) else decorator
    return getattr(named, "attr", getattr(named, "id", "")) in PLAIN_DECORATORS


def take_functions(node: Any, prefix: str) -> Iterator[Tuple[str, Any]]:
    """Takes the outermost functions out of a module or a class."""
    for field in ("body", "orelse", "finalbody", "handlers"):
        children = getattr(node, field, [])
        for child in list(children):
            if not isinstance(child, FUNCTIONS):
                yield from take_functions(child, f"{prefix}{child.name}." if isinstance(child, ast.ClassDef)
                                          else prefix)
            elif all(map(is_plain, child.decorator_list)):
                children.remove(child)
                yield prefix + child.name, child


def read_units(file: str) -> List[Tuple[int, int, str]]:
    """Tells each one's hash, and returns the functions' first and last lines."""
    with open(file, "rb") as source:
        tree = ast.parse(source.read())
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, ast.ClassDef, *FUNCTIONS)) and ast.get_docstring(node) is not None:
            del node.body[0]
    # It grows with each new public function, and that is a unit of its own.
    tree.body = [node for node in tree.body
                 if [getattr(target, "id", "") for target in getattr(node, "targets", [])] != ["__all__"]]
    functions = list(take_functions(tree, ""))
    texts = {REST: ast.dump(tree)}
    for name, function in functions:
        texts[name] = texts.get(name, "") + ast.dump(function)
    for name, text in texts.items():
        tell("u", file, name, hashlib.sha256(text.encode()).hexdigest())
    return [(min(node.lineno for node in [function, *function.decorator_list]), function.end_lineno, name)
            for name, function in functions]


def read_watched() -> Dict[str, List[Tuple[int, int, str]]]:
    watched = {}
    with open(f"{PATH}.scripts", encoding="utf-8") as files:
        for file in files.read().splitlines()[1:]:
            # One that was imported before this module has run unseen.
            if all(getattr(module, "__file__", "") != file for module in list(sys.modules.values())):
                try:
                    watched[file] = read_units(file)
                except (OSError, SyntaxError, ValueError):
                    pass
    return watched


WATCHED = read_watched()


@lru_cache(maxsize=None)
def real_path(file: str) -> str:
    return os.path.realpath(file)


class Record:
    """What has run since it was last asked."""

    def __init__(self) -> None:
        # Code objects of different files may be equal.
        self.codes: Dict[int, CodeType] = {}
        self.read: Set[str] = set()
        self.is_whole = True
        # It may go on running for later tests.
        self.has_other_python = False
        self.expects_fork = False
        self.for_everybody: Set[Tuple[str, str]] = set()

    def note_call(self, frame: FrameType, _event: str, _argument: Any) -> None:
        self.codes[id(frame.f_code)] = frame.f_code

    def note_start(self, code: CodeType, _offset: int) -> Any:
        self.codes[id(code)] = code
        return MONITORING.DISABLE

    def note_event(self, event: str, arguments: Tuple[Any, ...]) -> None:
        if event == "os.fork" and self.expects_fork:
            self.expects_fork = False
        elif event in STARTS_A_PROCESS:
            self.is_whole = False
            self.has_other_python |= event == "os.fork" or "python" in str(arguments[0])
        elif event == "open" and str(arguments[0]).endswith(".py"):
            opener = sys._getframe(1).f_code.co_filename
            if "importlib" not in opener and not is_importing():
                self.read.add(os.path.realpath(arguments[0]))

    def take(self) -> Set[Tuple[str, str]]:
        codes, self.codes = self.codes, {}
        if MONITORING and WATCHED:
            MONITORING.restart_events()
        units = {(file, name) for file in self.read & set(WATCHED)
                 for name in [REST, *(name for _, _, name in WATCHED[file])]}
        self.read = set()
        for code in list(codes.values()):
            file = real_path(code.co_filename)
            if file in WATCHED:
                names = [name for first, last, name in WATCHED[file] if first <= code.co_firstlineno <= last]
                units.add((file, names[0] if names and code.co_name != "<module>" else REST))
        return units


def is_importing() -> bool:
    """pytest reads a test's source to rewrite it, and so does whatever asks for a line of it."""
    frame: Optional[FrameType] = sys._getframe(2)
    for _ in range(4):
        if frame and frame.f_code.co_filename.endswith(("assertion/rewrite.py", "linecache.py")):
            return True
        frame = frame.f_back if frame else None
    return False


RECORD = Record()
if WATCHED:
    sys.addaudithook(RECORD.note_event)
if WATCHED and MONITORING:
    MONITORING.use_tool_id(FREE_TOOL, "benchpair")
    for kind in (MONITORING.events.PY_START, MONITORING.events.PY_RESUME):
        MONITORING.register_callback(FREE_TOOL, kind, RECORD.note_start)
    MONITORING.set_events(FREE_TOOL, MONITORING.events.PY_START | MONITORING.events.PY_RESUME)
elif WATCHED:
    threading.settrace(RECORD.note_call)
    sys.settrace(RECORD.note_call)
    set_trace = sys.settrace
    # pytest-benchmark turns tracers off while it times.
    sys.settrace = lambda tracer: set_trace(RECORD.note_call)


def expect_own_fork() -> None:
    """The next one goes on with this record."""
    RECORD.expects_fork = True


def charge_everybody() -> None:
    RECORD.for_everybody |= RECORD.take()


def begin_benchmark() -> None:
    charge_everybody()
    RECORD.is_whole = not RECORD.has_other_python


def end_benchmark(benchmark: str) -> None:
    for file, name in RECORD.take() | RECORD.for_everybody:
        tell("r", benchmark, file, name)
    if WATCHED and not (RECORD.is_whole and (MONITORING or sys.gettrace() == RECORD.note_call)):
        tell("?", benchmark)
