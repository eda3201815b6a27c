"""A folder includes headers only of the layers that CMake gives it."""

import re

from support import ROOT, write

PROGRAMS = ("common", "runner", "analyzer", "publisher")


def layers_of(root):
    """Each layer's name by its folder, and the layers that each names."""
    names, uses = {root / "schemas": "schemas"}, {"schemas": []}
    for top in (root / program for program in PROGRAMS):
        text = (top / "CMakeLists.txt").read_text()
        for name, folder, used in re.findall(r"benchpair_layer\((\w+) ([\w.]+)(?: USES([ a-z]+))?", text):
            names[top / folder], uses[name] = name, used.split()
    return names, uses


def trespasses(root):
    names, uses = layers_of(root)

    def layer_of(file):
        return next((names[folder] for folder in file.parents if folder in names), None)

    def seen_from(layer):
        return {layer}.union(*map(seen_from, uses[layer]))

    return [f"{file.relative_to(root)} includes {header}"
            for program in PROGRAMS for file in sorted((root / program).rglob("*.[ch]pp"))
            for header in re.findall(rf'#include ["<]((?:\.|{"|".join(PROGRAMS)}|schemas|test).*/.*)[">]',
                                     file.read_text())
            if ".." in header or layer_of(root / header) not in seen_from(layer_of(file))]


def test_no_file_includes_a_layer_that_its_own_does_not_use():
    assert trespasses(ROOT) == []


def test_the_check_finds_an_include_from_above_or_beside(tmp_path):
    for program in PROGRAMS:
        write(tmp_path / program / "CMakeLists.txt", (ROOT / program / "CMakeLists.txt").read_text())
    write(tmp_path / "common/stats/a.cpp", '#include "common/report/text.hpp"')
    write(tmp_path / "analyzer/b.hpp",
          '#include "common/process/run.hpp"\n#include "common/stats/median.hpp"')
    assert trespasses(tmp_path) == ["common/stats/a.cpp includes common/report/text.hpp",
                                    "analyzer/b.hpp includes common/process/run.hpp"]
