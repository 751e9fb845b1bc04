"""Keeps planning from being the slow part of a study whose test is quick."""

import math
import time

from ._client import Session

# With any of these, the caller has said how the study is to go.
OWN_CHOICES = frozenset({"strategy", "batch_size", "plate", "budget", "seed"})
# A study that is planned in less keeps the fewest tests.
LEAST_WAIT_SECONDS = 0.25
# About how many times as many tests `sieve` takes.
TESTS_FACTOR = 3
# `sieve` works through the sets a few at a time. With more for each edge, `guided` ends sooner.
MOST_SETS_PER_EDGE = 50_000
# The largest round that a session of any size may have.
ROUND = 200


class Pace:
    """Changes the session to the strategy `sieve` once that saves time. Its answers and its proof carry over."""

    def __init__(self, session: Session) -> None:
        self._session, self._began, self._waited = session, time.perf_counter(), 0.0
        self._has_changed = False
        settings = session.client.session(session.id).state.json["settings"]
        items, depth = len(settings["items"]), settings["max_edge_size"]
        self._sets: int = 2**items if depth == "any" else sum(math.comb(items, size) for size in range(depth + 1))

    def waited(self, seconds: float) -> None:
        self._waited += seconds

    def adjust(self) -> None:
        state = self._session.state
        testing = time.perf_counter() - self._began - self._waited
        is_slow = self._waited > max(LEAST_WAIT_SECONDS, TESTS_FACTOR * testing)
        is_dense = self._sets <= MOST_SETS_PER_EDGE * (state.progress["edges"] + 1)
        if is_slow and is_dense and not self._has_changed and state.status in ("running", "planning"):
            self._session.change(strategy="sieve", batch_size=ROUND, reason="tests are quicker than plans")
            self._has_changed = True
