"""Loaded as sitecustomize. It tells the preloaded library which stack Python is in; book.hpp has the file."""

from __future__ import annotations

import ctypes
import os
import sys
import threading

from python_site import FOLDER, load_hidden_sitecustomize, name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

LIBRARY = ctypes.PyDLL(None)
LIBRARY.benchpair_heap_forget.argtypes = [ctypes.c_void_p]
# Writing to it allocates nothing.
STATE = memoryview((ctypes.c_int64 * 2).in_dll(LIBRARY, "benchpair_heap_python")).cast("B").cast("q")
AT_WORK, STACK = 0, 1
STACKS = os.path.join(os.path.dirname(FOLDER), "stacks")

# By the caller's stack, and the code that it calls.
numbers: dict[tuple[int, CodeType], int] = {}
running: dict[FrameType | None, int] = {}


def number_of(caller: int, code: CodeType) -> int:
    if (caller, code) not in numbers:
        numbers[caller, code] = LIBRARY.benchpair_heap_new_stack()
        with open(STACKS, "ab", buffering=0) as stacks:
            stacks.write(f"{numbers[caller, code]}\t{caller}\t{name_of(code)}\n".encode(errors="replace"))
    return numbers[caller, code]


OUTSIDE = number_of(0, compile("", "<frozen start>", "exec"))


def follow(frame: FrameType, event: str, _: object) -> Any:
    STATE[AT_WORK] = 1
    if event == "call":
        # Without a tracer, the frame would not have become an object.
        LIBRARY.benchpair_heap_forget(id(frame))
        frame.f_trace_lines = False
        STATE[STACK] = running[frame] = number_of(running.get(frame.f_back, 0), frame.f_code)
    elif event == "return":
        running.pop(frame, None)
        STATE[STACK] = running.get(frame.f_back, OUTSIDE)
    STATE[AT_WORK] = 0
    return follow


def follow_calls(is_on: bool, set_tracer: Any = sys.settrace) -> None:
    threading.settrace(follow)
    set_tracer(follow if is_on else None)


load_hidden_sitecustomize()
STATE[STACK] = OUTSIDE
# pytest-benchmark would turn it off for the very calls that count.
setattr(sys, "settrace", lambda tracer: follow_calls(True) if tracer is follow else None)
# A plugin of ours turns it on for the timed part alone, which spares the harness's own work.
if "BENCHPAIR_PLAN" not in os.environ:
    follow_calls(True)
