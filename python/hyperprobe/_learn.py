"""A whole study against a function."""

import os
import shutil
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Generic

from ._client import Answer, Client, Query, Session
from ._names import Names
from ._pace import OWN_CHOICES, Pace
from ._result import Item, Result
from ._server import private_server

# A quick test's answers share a request. A crash loses at most this much work.
SAVE_SECONDS = 0.05
# What `PATCH` does not take. A session that is resumed has them already.
FIXED_SETTINGS = ("seed", "observations", "team", "forbidden")


def learn(
    items: Iterable[Item],
    test: Callable[[list[Item]], Any],
    *,
    jobs: int = 1,
    executor: Executor | None = None,
    resume: str | os.PathLike[str] | None = None,
    server: str | Client | None = None,
    token: str | None = None,
    progress: bool = True,
    fewest_tests: bool = False,
    **settings: Any,
) -> Result[Item]:
    """Finds every smallest list of `items` for which `test` is true.

    `test` gets a pool, in the order of `items` and after any `always`, and returns True, False or "failed". `settings`
    are those of `POST /sessions`, such as `max_edge_size=2`, and take items where that takes names. If planning takes
    far longer than the tests, more of them are run to save time, unless `fewest_tests` is set or the settings fix the
    strategy, the rounds, a budget or the seed.

    `jobs` tests run at once, on threads or on `executor`. The study runs on `server`, or on the one in
    `HYPERPROBE_URL`, or else on a private one. An exception keeps the answers, and its note says what to pass as
    `resume`: a file for a private server, which may also be named from the start, or else the session's id.
    """
    names = Names(items, settings)
    settings = names.settings
    is_paced = not fewest_tests and OWN_CHOICES.isdisjoint(settings)
    if jobs > 1 and "plate" not in settings:
        settings.setdefault("batch_size", jobs)
    server = server or os.environ.get("HYPERPROBE_URL")
    with ExitStack() as stack:
        if server:
            client = server if isinstance(server, Client) else stack.enter_context(Client(server, token))
            session = _open(client, str(resume) if resume else None, names.items, settings)
            place = session.id
        else:
            place = os.fspath(resume or _scratch_file(stack))
            client = stack.enter_context(private_server(place))
            session = _open(client, next((found["id"] for found in client.sessions()), None), names.items, settings)
        if executor is None and jobs > 1:
            executor = ThreadPoolExecutor(jobs)
            stack.callback(executor.shutdown, wait=False, cancel_futures=True)
        try:
            _Bench(session, names, test, executor).run(progress, is_paced)
        except BaseException as cause:
            cause.add_note(f"The answers so far are kept. Carry on with learn(..., resume={place!r})")
            raise
        for message in filter(None, [session.state.blocked, *session.state.warnings]):
            warnings.warn(message, stacklevel=2)
        return session._result(names.item)


def _scratch_file(stack: ExitStack) -> Path:
    """It outlives only an exception that has a note on resuming."""
    folder = tempfile.mkdtemp(prefix="hyperprobe-")

    def remove(_kind: object, cause: BaseException | None, _traceback: object) -> None:
        if not any(Path(folder).name in note for note in getattr(cause, "__notes__", [])):
            shutil.rmtree(folder, ignore_errors=True)

    stack.push(remove)
    return Path(folder, "study.db")


def _open(client: Client, id: str | None, items: list[str], settings: dict[str, Any]) -> Session:
    """A new session, or the one with this id with the items and the settings as they are now."""
    if not id:
        return client.create(items, **settings)
    session = client.session(id)
    stored = set(session.state.json["settings"]["items"])
    if missing := stored.difference(items):
        raise ValueError(f"resume: that study has other items, such as {min(missing)!r}")
    changes = {name: value for name, value in settings.items() if name not in FIXED_SETTINGS}
    changes["forbid"] = settings.get("forbidden") or []
    changes["add_items"] = [name for name in items if name not in stored] or None
    session.change(**changes)
    return session


class _Bench(Generic[Item]):
    """Answers a session's queries with a function."""

    def __init__(
        self, session: Session, names: Names[Item], test: Callable[[list[Item]], Any], executor: Executor | None
    ) -> None:
        self._session, self._names, self._test, self._executor = session, names, test, executor
        self._unsaved: dict[Query, Answer] = {}
        self._pace = Pace(session)

    def run(self, progress: bool, is_paced: bool) -> None:
        from tqdm.auto import tqdm

        answered = self._session.state.progress["answered"]
        with tqdm(initial=answered, unit=" tests", leave=False, delay=0.5, disable=None if progress else True) as bar:
            for queries in self._session.rounds():
                try:
                    for _ in self._on_executor(self._executor, queries) if self._executor else self._in_turn(queries):
                        self._save()
                        counts = self._session.state.progress
                        bar.set_postfix(edges=counts["edges"], refresh=False)
                        bar.update(counts["answered"] - bar.n)
                finally:
                    self._save()
                if is_paced:
                    self._pace.adjust()

    def _in_turn(self, queries: list[Query]) -> Iterator[None]:
        """Yields when the answers are due to be saved."""
        saved = time.monotonic()
        for query in queries:
            self._unsaved[query] = _answer(self._test(self._names.pool(query)))
            if query is queries[-1] or time.monotonic() - saved > SAVE_SECONDS:
                yield
                saved = time.monotonic()

    def _on_executor(self, executor: Executor, queries: list[Query]) -> Iterator[None]:
        running = {executor.submit(self._test, self._names.pool(query)): query for query in queries}
        try:
            while running:
                done = wait(running, return_when=FIRST_COMPLETED).done
                # One test's exception must not cost the answers of the others.
                for future in sorted(done, key=lambda future: future.exception() is not None):
                    self._unsaved[running.pop(future)] = _answer(future.result())
                yield
        finally:
            for future in running:
                future.cancel()

    def _save(self) -> None:
        if self._unsaved:
            began = time.perf_counter()
            self._session.answer(self._unsaved)
            self._pace.waited(time.perf_counter() - began)
            self._unsaved.clear()


def _answer(outcome: Any) -> Answer:
    """Mere truth would take a forgotten `return` for a no, and a raw reading for a yes."""
    value = outcome.item() if getattr(outcome, "shape", None) == () else outcome
    if isinstance(value, int) and value in (0, 1):
        return bool(value)
    if isinstance(value, str) and value in ("yes", "no", "failed"):
        return "failed" if value == "failed" else value == "yes"
    raise TypeError(f'the test must return True, False or "failed", not {outcome!r}')
