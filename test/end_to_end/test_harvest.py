import json
import os
import time
from pathlib import Path

from loopback import Server
from support import ROOT, run, write

HARVEST = (ROOT / "scripts/harvest", "--pattern=calc(", "--output=out.txt")


def test_folder_gives_distinct_balanced_inputs_with_their_sources():
    write("in/a.css", '\ufeffa{b:calc(1px +\r\n  calc((2px)));c:-moz-calc(9);d:calc(")");e:calc(3')
    write("in/b.css", "calc(1px + calc((2px)))")
    write("in/c.js", "calc(7)")
    run(*HARVEST, "--extension=css", "in")
    assert Path("out.txt").read_text() == 'calc(1px + calc((2px)))\ncalc(")")\n'
    records = Path("out.txt.sources.jsonl").read_text().splitlines()
    assert [json.loads(line)["source"] for line in records] == ["in/a.css", "in/b.css"]


def test_someone_elses_file_is_not_overwritten():
    write("out.txt", "mine")
    run(*HARVEST, ".", code=3)
    assert Path("out.txt").read_text() == "mine"


def test_search_pages_waits_out_a_rate_limit_and_resumes():
    replies = {"/150": [(401, {})], "2": [(403, {}, {"Retry-After": 1})]}
    times = []

    def answer(request):
        page = request.query.get("page")
        if page == "2":
            times.append(time.monotonic())
        if waiting := replies.get(page or request.path):
            return waiting.pop()
        if not page:
            return 200, f"calc({request.path[1:]})".encode()
        items = [{"url": f"{server.url}/{i}", "html_url": f"file {i}",
                  "repository": {"private": i == 0}} for i in range(230)]
        return 200, {"total_count": 230, "items": items[100 * (int(page) - 1):][:100]}

    server = Server(answer)
    environment = {**os.environ, "GITHUB_API_URL": server.url, "GITHUB_TOKEN": "t"}
    run(*HARVEST, "--github=calc", env=environment, code=3)
    assert len(Path("out.txt").read_text().split()) == 149 and times[1] - times[0] >= 1
    server.requests.clear()
    run(*HARVEST, "--github=calc", env=environment)
    server.close()
    assert Path("out.txt").read_text().split() == [f"calc({i})" for i in range(1, 230)]
    assert len(server.requests) == 2 + 80
    assert all(request.headers["Authorization"] == "Bearer t" for request in server.requests)
