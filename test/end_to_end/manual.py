"""Reads a page of the manual as a reader would follow it."""

import re
from dataclasses import dataclass

BLOCK = re.compile(r"(?:`([\w/-]+\.[\w.]+)`:\n\n)?```(\w*)\n(.*?)^```|((?:^    [^\n]+\n)+)", re.S | re.M)


@dataclass
class File:
    """A block that follows its name and a colon."""
    name: str
    text: str


@dataclass
class Command:
    line: str
    shown: str = ""


def steps_of(text):
    for name, language, fenced, indented in BLOCK.findall(text):
        if name:
            yield File(name, fenced)
        elif language == "console":
            for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", fenced, re.M):
                yield Command(line, shown)
        elif language == "sh" or indented:
            yield from (Command(line.strip())
                        for line in (fenced + indented).replace("\\\n", "").splitlines())
