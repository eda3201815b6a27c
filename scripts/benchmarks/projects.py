"""Projects as people have them: vitest, a service and a bundle."""

import json
import os
import shutil
import subprocess
import time
from collections import Counter
from pathlib import Path
from typing import Any

from .self_timed import measure, summary
from .tools import BIN, ROOT, on_each_cpu

BENCH_FILES = {
    4: 'import { bench } from "vitest";\n'
       'for (const [name, run] of Object.entries(work)) bench(name, () => { run(); });\n',
    5: 'import { test } from "vitest";\nfor (const [name, run] of Object.entries(work))\n'
       '  test(name, async ({ bench }) => { await bench(name, () => { run(); }).run(); });\n',
}


def run_in(folder: Path, *command: object) -> None:
    subprocess.run([str(word) for word in command], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def edited_copy(folder: Path, file: str, old: str, new: str) -> Path:
    copy = Path(shutil.copytree(folder, f"{folder}-edited", symlinks=True,
                                ignore=shutil.ignore_patterns("node_modules")))
    (copy / file).write_text((copy / file).read_text().replace(old, new))
    return copy


def vitest() -> None:
    """It needs Node 22.12 or later, and npm's registry."""
    run_in(Path("."), "npm", "install", "--silent", "--prefix=tools", "pnpm")
    os.environ["PATH"] = f"{Path('tools/node_modules/.bin').resolve()}:{os.environ['PATH']}"
    print("| vitest | The one with 20% more work | The other four | Time, with installation |"
          "\n|---|---|---|---|")
    for version, text in BENCH_FILES.items():
        base = Path(shutil.copytree(ROOT / "test" / "programs" / "vitest", f"vitest-{version}"))
        (base / "work.bench.mjs").write_text('import { work } from "./work.mjs";\n' + text)
        (base / "package.json").write_text(json.dumps({"devDependencies": {"vitest": f"^{version}"}}))
        run_in(base, "pnpm", "install", "--silent")
        shutil.rmtree(base / "node_modules")
        run_in(base, BIN / "bench-run", "init")
        head = edited_copy(base, "work.mjs", "SORTS = 5", "SORTS = 6")
        for analysis, seconds in on_each_cpu(
                lambda _, cpu: measure(f"--base-directory={base}", f"--head-directory={head}", cpu),
                range(2)):
            *rest, slow = sorted(analysis["scenarios"][0]["endpoints"], key=is_planted)
            others = ", ".join(f"{count} {name}" for name, count in Counter(
                each["verdict"] for each in rest).most_common())
            print(f"| {version} | {slow['verdict']} {slow['estimate'] - 1:+.1%}"
                  f" | {others} | {seconds:.0f} s |")


def is_planted(endpoint: Any) -> bool:
    return str(endpoint["name"]).endswith("sort")


def service() -> None:
    base = Path(shutil.copytree(ROOT / "examples" / "http-service", "service"))
    heads = {"10% more orders": edited_copy(base, "server.mjs", "= 10000;", "= 11000;"), "Unchanged": base}
    print("| The service | 10 runs | Time |\n|---|---|---|")
    for name, head in heads.items():
        runs = on_each_cpu(
            lambda _, cpu: measure(f"--base-directory={base}", f"--head-directory={head}", cpu), range(10))
        print(f"| {name} | {summary(runs)} |")


def bundle() -> None:
    """Of real JavaScript: this project's own, repeated."""
    code = "".join(path.read_text() for path in sorted((ROOT / "runner").rglob("*.mjs"))) * 100
    print("| A bundle of 1,000,000 bytes | Verdict | The whole run |\n|---|---|---|")
    for name, size, gate in (("Grows by 6%", 1060000, ""), ("Grows by 1%, past its `max`", 1010000,
                                                            'gate = { size = { max = "1005 kB" } }')):
        for side, length in (("a", 1000000), ("b", size)):
            Path(side).mkdir(exist_ok=True)
            Path(side, "app.js").write_bytes(code.encode()[:length])
            Path(side, "bench.toml").write_text(
                f'build = "install -D app.js dist/app.js"\nfiles = ["dist/*.js"]\n{gate}\n')
        began = time.perf_counter()
        analysis, _ = measure("--base-directory=a", "--head-directory=b")
        print(f"| {name} | {analysis['verdict']} | {time.perf_counter() - began:.1f} s |")
