"""Loaded as sitecustomize. It appends each thread's stack, again and again, to `stacks` beside it.

A line has the time, the thread and the functions from the outermost in, between tabs.
"""

from __future__ import annotations

import _thread
import atexit
import os
import sys
import time

from python_site import FOLDER, load_hidden_sitecustomize, name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

PERIOD_SECONDS = 0.0005
DEEPEST = 127
LINES_PER_WRITE = 8

names: dict[CodeType, str] = {}
lines: list[str] = []


def stack_of(frame: FrameType | None) -> str:
    stack: list[str] = []
    while frame is not None and len(stack) < DEEPEST:
        code = frame.f_code
        stack.append(names.get(code) or names.setdefault(code, name_of(code)))
        frame = frame.f_back
    return "\t".join(reversed(stack))


def flush() -> None:
    text = "".join(lines)
    lines.clear()
    # A program may close every descriptor that it does not know.
    with open(os.path.join(FOLDER, "stacks"), "ab", buffering=0) as log:
        log.write(text.encode(errors="replace"))


def sample(main: int) -> None:
    # The tracer leaves a thread of this name out.
    with open("/proc/thread-self/comm", "wb", buffering=0) as own_name:
        own_name.write(b"benchpair-prof")
    while True:
        time.sleep(PERIOD_SECONDS)
        now = time.monotonic_ns()
        threads = getattr(sys.modules.get("threading"), "_active", {})
        for ident, frame in sys._current_frames().items():
            thread = os.getpid() if ident == main else getattr(threads.get(ident), "native_id", None)
            if thread is not None:
                lines.append(f"{now}\t{thread}\t{stack_of(frame)}\n")
        if len(lines) >= LINES_PER_WRITE:
            flush()


def start() -> None:
    lines.clear()
    _thread.start_new_thread(sample, (_thread.get_ident(),))


load_hidden_sitecustomize()
# The sampler has to wait so long for the interpreter's lock.
sys.setswitchinterval(PERIOD_SECONDS)
atexit.register(flush)
os.register_at_fork(after_in_child=start)
start()
