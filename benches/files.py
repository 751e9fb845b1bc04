"""Times every import and export over HTTP, and prints a table of medians in milliseconds.

With a server running: HYPERPROBE_TOKEN=… python benches/files.py
"""

import json
import os
import random
import statistics
import time
import urllib.request
from collections.abc import Callable, Iterator
from typing import Any

URL = os.environ.get("HYPERPROBE_URL", "http://127.0.0.1:8080")
REPEATS = 5
POOL = 50
# Items, rows of the plate, and edges.
SIZES = [(1000, 8, 250), (10_000, 32, 2500)]


def call(path: str, body: object = None) -> bytes:
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {os.environ['HYPERPROBE_TOKEN']}"}
    with urllib.request.urlopen(urllib.request.Request(URL + path, data, headers)) as reply:
        return bytes(reply.read())


def post(path: str, body: object) -> dict[str, Any]:
    """The next state that is not `planning`."""
    state: dict[str, Any] = json.loads(call(path, body))
    while state["status"] == "planning":
        time.sleep(0.2)
        state = json.loads(call(f"/sessions/{state['id']}"))
    return state


def letters(row: int) -> str:
    return "A" * (row // 26) + chr(ord("A") + row % 26)


def table(rows: list[list[Any]]) -> bytes:
    return "".join(",".join(map(str, row)) + "\n" for row in rows).encode()


def requests(count: int, rows: int, edges: int) -> Iterator[tuple[str, str, bytes | None]]:
    rng = random.Random(1)
    names = [f"reagent {index}" for index in range(count)]
    places = [[f"stock {i // 384}", f"{letters(i % 384 // 24)}{i % 24 + 1}"] for i in range(count)]
    shelf = table([["name", "plate", "well"], *([name, *place] for name, place in zip(names, places, strict=True))])
    yield "reagent list", "/imports/items", shelf

    columns = range(1, rows * 3 // 2 + 1)
    wells = rows * len(columns)
    earlier = [["no", *rng.sample(names, POOL)] for _ in range(wells)]
    yield "earlier experiments", "/imports/observations", table([["answer", *["item"] * POOL], *earlier])
    grid = table([["", *columns], *([letters(row), *(rng.random() for _ in columns)] for row in range(rows))])
    yield "reader export", "/imports/plate", grid

    items = json.loads(call("/imports/items", shelf))["items"]
    plate = {"wells": wells, "volume_nl": 100}
    state = post("/sessions", {"items": items, "max_edge_size": 2, "strategy": "levelwise", "plate": plate})
    # The round is replaced by a full plate of random pools, so that its size is not up to a planner.
    archive = json.loads(call(f"/sessions/{state['id']}/export"))
    pools = [["search", sorted(rng.sample(range(count), POOL))] for _ in range(wells)]
    archive["log"][-1]["entry"]["issued"]["pools"] = pools
    session = f"/sessions/{post('/sessions/import', archive)['id']}"
    full = f"{session}/rounds/1"
    for kind in ("csv", "xlsx", "html", "echo", "tecan"):
        yield f"worklist, {kind}", f"{full}/worklist?format={kind}", None
    filled = call(f"{full}/worklist").replace(b",,reagent", b",no,reagent")
    yield "results from a worklist, dry run", f"{full}/results?dry_run=true", filled
    yield "results from a grid, dry run", f"{full}/results?dry_run=true&threshold=1&yes=above", grid
    yield "session export", f"{session}/export", None
    yield "session import", "/sessions/import", call(f"{session}/export")

    pairs = {tuple(sorted(rng.sample(names, 2))) for _ in range(edges)}
    proof = [{"items": pair, "answer": True} for pair in sorted(pairs)]
    proof += [{"items": [name], "answer": False} for name in sorted({name for pair in pairs for name in pair})]
    state = post("/sessions", {"items": names, "max_edge_size": 2, "strategy": "levelwise", "observations": proof})
    for kind in ("hif", "csv", "dot", "svg", "dnf"):
        yield f"hypergraph, {kind}", f"/sessions/{state['id']}/hypergraph?format={kind}", None


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - began)


def main() -> None:
    medians: dict[str, list[float]] = {}
    for size in SIZES:
        for name, path, body in requests(*size):
            times = [milliseconds(call, path, body) for _ in range(REPEATS)]
            medians.setdefault(name, []).append(statistics.median(times))
    for name, figures in medians.items():
        print(f"| {name} | " + " | ".join(f"{figure:.0f}" for figure in figures) + " |")


if __name__ == "__main__":
    main()
