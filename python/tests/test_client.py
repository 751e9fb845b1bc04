import csv
import io
import json
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import hyperprobe
import pytest

NAMES = ["HCl", "water", "bleach", "2,4-dinitrophenol", "ethanol", "glycine"]
LOST = (0, {})
Reply = tuple[int, dict[str, str]]


def reacts(pool: Iterable[str]) -> bool:
    return {"HCl", "bleach"} <= set(pool)


def test_rounds_end_with_the_result(client: hyperprobe.Client) -> None:
    session = client.create(NAMES, max_edge_size=2, batch_size=3, name="rounds", key="k")
    assert client.create(NAMES, max_edge_size=2, batch_size=3, name="rounds", key="k").id == session.id
    for queries in client.session(session.id).rounds():
        session.answer({queries[0]: reacts(queries[0].items)})
    assert session.result().edges == [("HCl", "bleach")]
    assert b"HCl & bleach" in session.export("dnf")
    assert [found["id"] for found in client.sessions(search="rounds", limit=1)] == [session.id]
    with pytest.raises(hyperprobe.Refused, match="no query 9999"):
        session.answer({9999: True})


def test_stations_share_a_session(client: hyperprobe.Client) -> None:
    id = client.create(NAMES, max_edge_size=2).id

    def work(station: str) -> list[int]:
        session, done = client.session(id), []
        while queries := session.claim(station, count=2):
            session.answer({query: reacts(query.items) for query in queries})
            done += [query.id for query in queries]
        return done

    with ThreadPoolExecutor() as stations:
        one, other = stations.map(work, ["robot 1", "robot 2"])
    assert not set(one) & set(other)
    assert client.session(id).result().edges == [("HCl", "bleach")]


def test_plates_go_out_and_come_back_as_files(client: hyperprobe.Client) -> None:
    items = client.read_items(
        "\n".join(["name,well", *(f'"{name}",A{at}' for at, name in enumerate(NAMES, 1))]).encode()
    )
    session = client.create(items, max_edge_size=2, plate={"wells": 96})
    for queries in session.rounds():
        wells = {row["Destination Well"] for row in csv.DictReader(io.StringIO(session.worklist("echo").decode()))}
        assert wells >= {query.well for query in queries if query.items}
        file = "\n".join(["well,value", *(f"{query.well},{0.1 + reacts(query.items)}" for query in queries)]).encode()
        assert not session.upload(file, threshold=0.5, yes="above", dry_run=True)["recorded"]
        assert session.upload(file, threshold=0.5, yes="above")["recorded"]
    assert session.result().edges == [("HCl", "bleach")]
    with pytest.raises(ValueError, match="the session is complete"):
        session.worklist()


@contextmanager
def scripted(replies: list[Reply], patience: float = 60) -> Iterator[tuple[hyperprobe.Client, list[str]]]:
    """A stand-in that gives these replies in turn, and the keys of the requests that it got."""
    keys: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            status, headers = replies[len(keys)]
            keys.append(self.headers["Idempotency-Key"])
            if (status, headers) != LOST:
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(json.dumps({"detail": f"cause {len(keys)}"}).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield hyperprobe.Client(f"http://127.0.0.1:{server.server_port}", "token", patience=patience), keys
        server.shutdown()


def test_a_request_is_sent_again_under_one_key_while_waiting_can_help() -> None:
    now = {"Retry-After": "0"}
    with scripted([(429, now), LOST, (503, now), (502, {}), (201, {})]) as (client, keys):
        assert client.request("POST", "/sessions") == {"detail": "cause 5"}
    assert len(set(keys)) == 1


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        ((429, {}), hyperprobe.Refused),
        ((307, {"Location": "/elsewhere"}), hyperprobe.Refused),
        ((500, {}), hyperprobe.Unavailable),
        ((503, {"Retry-After": "5"}), hyperprobe.Unavailable),
    ],
)
def test_an_error_has_the_servers_detail(reply: Reply, kind: type[hyperprobe.Error]) -> None:
    with scripted([reply], patience=1) as (client, _), pytest.raises(kind) as error:
        client.request("POST", "/sessions")
    assert (error.value.status, error.value.detail) == (reply[0], "cause 1")
