"""What the scripts that are loaded as sitecustomize share."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

FOLDER = os.path.dirname(__file__)
STANDARD = os.path.dirname(os.__file__) + os.sep


def name_of(code: CodeType) -> str:
    """After + if it is the program's own, and after - if it is the standard library's."""
    name = getattr(code, "co_qualname", code.co_name)
    file = code.co_filename
    is_standard = file.startswith(("<frozen", FOLDER)) or (
        file.startswith(STANDARD) and "-packages" not in file[len(STANDARD):])
    # A comprehension is a part of the function that holds it.
    is_part = code.co_name in ("<listcomp>", "<dictcomp>", "<setcomp>", "<genexpr>")
    if name.startswith("<"):
        name += f" in {os.path.basename(file)}"
    return ("-" if is_standard or is_part else "+") + " ".join(name.split())


def load_hidden_sitecustomize() -> None:
    sys.path.remove(FOLDER)
    ours = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError:
        pass
    sys.modules["benchpair_profiler"] = ours
    sys.modules.setdefault("sitecustomize", ours)
