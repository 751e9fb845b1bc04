"""A whole study in plain Python. Replace `reacts` with your experiment.

With a server running: HYPERPROBE_TOKEN=… python examples/lab_loop.py
"""

import json
import os
import time
import urllib.error
import urllib.request
from typing import Any

URL = os.environ.get("HYPERPROBE_URL", "http://127.0.0.1:8080")
REAGENTS = ["HCl", "bleach", "water", "ethanol", "luminol", "peroxide", "hemin", "glycerol", "sucrose", "NaCl"]


def reacts(pool: list[str]) -> bool:
    """Stands in for the bench."""
    return {"HCl", "bleach"} <= set(pool) or {"luminol", "peroxide", "hemin"} <= set(pool)


def call(path: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
    """A POST with a body, or a GET without."""
    headers = {"Authorization": f"Bearer {os.environ['HYPERPROBE_TOKEN']}", "Content-Type": "application/json"}
    request = urllib.request.Request(URL + path, None if body is None else json.dumps(body).encode(), headers)
    try:
        with urllib.request.urlopen(request) as response:
            return dict(json.load(response))
    except urllib.error.HTTPError as error:
        raise SystemExit(f"{error.code}: {json.load(error)['detail']}") from error


def main() -> None:
    state = call("/sessions", {"name": "Python example", "items": REAGENTS, "max_edge_size": 3, "batch_size": 4})
    session = f"/sessions/{state['id']}"
    while state["status"] in ("running", "planning"):
        if state["status"] == "planning":
            time.sleep(1)
            state = call(session)
        else:
            answers = [{"query_id": query["id"], "answer": reacts(query["items"])} for query in state["queries"]]
            state = call(f"{session}/answer", {"answers": answers})
    if state["status"] != "complete":
        raise SystemExit(f"the session is {state['status']}: {state.get('blocked')}")

    print(f"After {state['progress']['answered']} experiments:")
    for edge in call(f"{session}/hypergraph")["edges"]:
        print(" + ".join(edge["items"]))


if __name__ == "__main__":
    main()
