"""The API, for lab software."""

import json
import os
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

from ._result import Item, Result
from ._transport import Transport, encode

Answer = bool | Literal["yes", "no", "failed"]
Status = Literal["running", "planning", "blocked", "complete", "cancelled"]
File = bytes | str | os.PathLike[str]

# The server itself waits a while for a plan before it replies.
POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Query:
    """A pool to test."""

    id: int
    round: int
    purpose: str
    items: tuple[str, ...]
    well: str | None
    always: tuple[str, ...] = ()
    """The reagents that go in besides."""

    @classmethod
    def _read(cls, query: dict[str, Any]) -> Self:
        items, always = tuple(query["items"]), tuple(query.get("always", ()))
        return cls(query["id"], query["round"], query["purpose"], items, query.get("well"), always)


@dataclass(frozen=True)
class State:
    """Where a session stands."""

    status: Status
    queries: list[Query]
    progress: dict[str, Any]
    blocked: str | None
    """What a person must do, if the status is `blocked`."""
    warnings: list[str]
    json: dict[str, Any] = field(repr=False)
    """The whole reply."""

    @classmethod
    def _read(cls, reply: dict[str, Any]) -> Self:
        queries = [Query._read(query) for query in reply.get("queries", [])]
        warnings = [warning["message"] for warning in reply["warnings"]]
        return cls(reply["status"], queries, reply["progress"], reply.get("blocked", {}).get("detail"), warnings, reply)


class Client:
    """A server, by default the one in `HYPERPROBE_URL`, with the token in `HYPERPROBE_TOKEN`.

    A request is sent again for `patience` seconds while the server is busy or restarting.
    """

    def __init__(self, url: str | None = None, token: str | None = None, *, patience: float = 120) -> None:
        token = token or os.environ.get("HYPERPROBE_TOKEN")
        if not token:
            raise ValueError("give a token, or set HYPERPROBE_TOKEN")
        self._transport = Transport(url or os.environ.get("HYPERPROBE_URL") or "http://127.0.0.1:8080", token, patience)

    @property
    def url(self) -> str:
        return self._transport.url

    def create(self, items: int | Iterable[Any], *, key: str | None = None, **settings: Any) -> "Session":
        """Starts a session with any settings of `POST /sessions`. The same `key` again gives the same session."""
        if isinstance(items, str):
            raise TypeError("items: give a list of names, not one string")
        body = encode({"items": items if isinstance(items, int) else list(items), **settings})
        return Session(self, json.loads(self._transport.send("POST", "/sessions", body, key=key)))

    def session(self, id: str) -> "Session":
        return Session(self, self.request("GET", f"/sessions/{uuid.UUID(id)}"))

    def sessions(self, **filters: Any) -> Iterator[dict[str, Any]]:
        """Summaries, newest first. The filters are `search`, `status` and `team`."""
        page: dict[str, Any] = {"next": None}
        while True:
            page = self.request("GET", "/sessions", after=page["next"], **filters)
            yield from page["sessions"]
            if page["next"] is None:
                return

    def read_items(self, file: File, **options: Any) -> list[dict[str, Any]]:
        """A reagent list, from its path or its bytes, as `create` takes it."""
        return list(self.request("POST", "/imports/items", _content(file), **options)["items"])

    def request(self, method: str, path: str, body: Any = None, /, **parameters: Any) -> Any:
        """Any route that replies with JSON. `body` is bytes, or is sent as JSON."""
        content = body if body is None or isinstance(body, bytes) else encode(body)
        return json.loads(self._transport.send(method, path, content, parameters) or b"null")

    def download(self, path: str, /, **parameters: Any) -> bytes:
        return self._transport.send("GET", path, None, parameters)

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Session:
    """One study on a server. `state` is as the last reply gave it."""

    def __init__(self, client: Client, reply: dict[str, Any]) -> None:
        self.client = client
        self.id: str = reply["id"]
        self.state = State._read(reply)
        self._path = f"/sessions/{self.id}"

    def refresh(self) -> State:
        """Reads the state, and waits while the session is planning."""
        while self._send("GET", "").status == "planning":
            time.sleep(POLL_SECONDS)
        return self.state

    def rounds(self) -> Iterator[list[Query]]:
        """Yields the queries that await an answer, until the session is complete, blocked or cancelled.

        Queries that get no answer come again.
        """
        state = self.refresh()
        while state.status == "running":
            yield state.queries
            is_fresh = self.state is not state and self.state.status != "planning"
            state = self.state if is_fresh else self.refresh()

    def claim(self, station: str, count: int = 1, lease_seconds: int | None = None) -> list[Query]:
        """Leases queries to a station, and waits while there is none for it. Empty once the session has stopped."""
        claim = {"station": station, "count": count, "lease_seconds": lease_seconds}
        while True:
            state = State._read(self.client.request("POST", f"{self._path}/claims", claim))
            if state.status not in ("running", "planning"):
                self.state = state
            elif not state.queries:
                time.sleep(POLL_SECONDS if state.status == "planning" else 1)
                continue
            return state.queries

    def answer(self, answers: Mapping[Query, Answer] | Mapping[int, Answer]) -> State:
        """Records answers, by query or by its id. They are on disk when this returns."""
        listed = [{"query_id": _id(query), "answer": answer} for query, answer in answers.items()]
        return self._send("POST", "/answer", {"answers": listed})

    def correct(self, query: Query | int, answer: Answer, reason: str) -> State:
        return self._send("PUT", f"/queries/{_id(query)}/answer", {"answer": answer, "reason": reason})

    def worklist(self, format: str = "csv", round: int | None = None, **options: Any) -> bytes:
        """The file for a robot or the bench, by default of the open round."""
        return self.client.download(f"{self._path}{self._round(round)}/worklist", format=format, **options)

    def upload(self, file: File, round: int | None = None, **options: Any) -> dict[str, Any]:
        """Records a reader export, from its path or its bytes, and returns what it was taken to say."""
        state = self._send("POST", f"{self._round(round)}/results", _content(file), **options)
        return dict(state.json["upload"])

    def change(self, **settings: Any) -> State:
        return self._send("PATCH", "", settings)

    def cancel(self) -> State:
        return self._send("POST", "/cancel", {})

    def result(self) -> Result[str]:
        """What is confirmed so far."""
        return self._result(str)

    def export(self, format: str) -> bytes:
        """The edges as `hif`, `csv`, `dot`, `svg` or `dnf`."""
        return self.client.download(f"{self._path}/hypergraph", format=format)

    def _result(self, item: Callable[[str], Item]) -> Result[Item]:
        reply = self.client.request("GET", f"{self._path}/hypergraph", outlook=False)
        experiments = self.client.request("GET", self._path, view="summary")["progress"]["answered"]
        return Result(reply, self.export("svg").decode(), experiments, item)

    def _round(self, given: int | None) -> str:
        rounds = {query.round for query in self.refresh().queries} if given is None else {given}
        if len(rounds) != 1:
            raise ValueError(f"name a round: the session is {self.state.status}, and {len(rounds)} rounds are open")
        return f"/rounds/{rounds.pop():d}"

    def _send(self, method: str, route: str, body: Any = None, /, **parameters: Any) -> State:
        self.state = State._read(self.client.request(method, self._path + route, body, **parameters))
        return self.state


def _id(query: Query | int) -> int:
    return query.id if isinstance(query, Query) else int(query)


def _content(file: File) -> bytes:
    return file if isinstance(file, bytes) else Path(file).read_bytes()
