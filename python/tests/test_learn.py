import os
import pickle
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import hyperprobe
import numpy
import pytest

EDGES = [(5,), (2, 9), (7, 11, 13)]


def reacts(pool: list[int]) -> bool:
    return any(set(edge) <= set(pool) for edge in EDGES)


def failing_at(call: int, error: BaseException) -> Callable[[list[int]], bool]:
    calls = iter(range(1, 10_000))

    def test(pool: list[int]) -> bool:
        if next(calls) == call:
            raise error
        return reacts(pool)

    return test


def test_the_result_has_the_callers_own_items_and_outlives_its_server() -> None:
    result = hyperprobe.learn(numpy.arange(20), lambda pool: numpy.bool_(reacts(pool)), max_edge_size=numpy.int64(3))
    result = pickle.loads(pickle.dumps(result))
    assert result.complete and result.edges == EDGES
    frame = result.to_pandas()
    assert list(frame["items"]) == EDGES and list(frame["size"]) == [1, 2, 3]
    assert list(frame["yes_query"]) == [edge["evidence"]["yes"] for edge in result.json["edges"]]
    assert "  2 + 9\n" in repr(result)


def test_a_name_stays_text_in_a_notebook() -> None:
    result = hyperprobe.learn(["<b>&", "α"], lambda pool: len(pool) == 2, max_edge_size=2)
    assert "<b>&" in "".join(ElementTree.fromstring(result._repr_svg_()).itertext())
    assert "<b>&" not in result._repr_html_() and "<img" in result._repr_html_()


def test_jobs_run_at_once() -> None:
    gate, calls = threading.Barrier(3, timeout=60), iter(range(10_000))

    def test(pool: list[int]) -> bool:
        if next(calls) < 3:
            gate.wait()
        return reacts(pool)

    assert hyperprobe.learn(range(20), test, jobs=3, max_edge_size=3).edges == EDGES
    with ProcessPoolExecutor(2) as executor:
        assert hyperprobe.learn(range(20), reacts, jobs=2, executor=executor, max_edge_size=3).edges == EDGES


@pytest.mark.parametrize("error", [KeyboardInterrupt(), ZeroDivisionError()])
@pytest.mark.parametrize("is_named", [False, True])
def test_no_answer_is_lost_to_an_exception(client: hyperprobe.Client, error: BaseException, is_named: bool) -> None:
    server, error, pools = client if is_named else None, type(error)(), []
    with pytest.raises(type(error)):
        hyperprobe.learn(range(20), failing_at(7, error), server=server, max_edge_size=3, batch_size=4)
    [place] = re.findall("resume='(.*)'", error.__notes__[0])
    with pytest.raises(ValueError, match="other items"):
        hyperprobe.learn(range(19), reacts, server=server, resume=place)
    result = hyperprobe.learn(range(20), lambda pool: pools.append(pool) or reacts(pool), server=server, resume=place)
    assert result.edges == EDGES and result.experiments == 6 + len(pools)


def test_a_study_that_is_kept_goes_on_under_new_settings(tmp_path: Path) -> None:
    with pytest.warns(UserWarning, match="budget"):
        result = hyperprobe.learn(range(20), reacts, resume=tmp_path / "a.db", max_edge_size=3, budget={"rounds": 3})
    assert not result.complete
    assert hyperprobe.learn(range(20), reacts, resume=tmp_path / "a.db", budget=None).edges == EDGES


def test_a_study_that_is_kept_takes_more_items_in_the_callers_order(tmp_path: Path) -> None:
    def test(pool: list[int]) -> bool:
        assert pool == sorted(pool)
        return reacts(pool)

    assert hyperprobe.learn(range(4, 20), test, resume=tmp_path / "a.db", max_edge_size=3).edges == [(5,), (7, 11, 13)]
    edges = hyperprobe.learn(range(20), test, resume=tmp_path / "a.db").edges
    assert set(map(frozenset, edges)) == set(map(frozenset, EDGES))


def test_settings_take_items_where_the_api_takes_names() -> None:
    def test(pool: list[int]) -> bool:
        assert pool[0] == 99 and not {7, 11} <= set(pool)
        return reacts(pool)

    result = hyperprobe.learn(
        range(20),
        test,
        max_edge_size=3,
        always=[99],
        sides=[range(5), numpy.arange(8, 11)],
        forbidden=[{7, 11}],
        observations=[{"items": (2, 9), "answer": True}],
        hints={"traits": {"odd": {numpy.int64(1): "yes"}}, "scores": {"guess": [{"items": [2, 9], "score": 1}]}},
    )
    assert result.complete and result.edges == EDGES[:2] and result.edges[1].yes_query == 1
    with pytest.raises(TypeError, match="forbidden: give a list"):
        hyperprobe.learn("a b ab".split(), reacts, max_edge_size=1, forbidden=["ab"])


@pytest.mark.parametrize("outcome", [None, 0.37, "maybe", {1}])
def test_what_is_no_answer_is_not_taken_for_one(outcome: object, tmp_path: Path) -> None:
    with pytest.raises(TypeError, match="must return True"):
        hyperprobe.learn(range(5), lambda _: outcome, max_edge_size=1, resume=tmp_path / "a.db")


def test_bad_input_names_its_cause() -> None:
    with pytest.raises(hyperprobe.Refused, match="max_pool") as refusal:
        hyperprobe.learn(range(5), reacts, max_edge_size=1, max_pool=3)
    assert refusal.value.status == 422
    with pytest.raises(ValueError, match="two are named '1'"):
        hyperprobe.learn([1, "1"], reacts, max_edge_size=1)
    with pytest.raises(hyperprobe.Unavailable, match="did not start"):
        hyperprobe.learn(range(5), reacts, max_edge_size=1, resume=f"{os.devnull}/a.db")


def test_a_private_server_does_not_outlive_a_killed_program(tmp_path: Path) -> None:
    program = f"""import hyperprobe, os
with hyperprobe.private_server("a.db") as client:
    print(client.url, flush=True)
    os.kill(os.getpid(), {signal.SIGKILL:d})"""
    url = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, stdout=subprocess.PIPE, text=True).stdout
    with pytest.raises(ConnectionError):
        for _ in range(1200):
            socket.create_connection(("127.0.0.1", int(url.split(":")[-1]))).close()
            time.sleep(0.05)


@pytest.mark.parametrize(
    ("choice", "strategy"),
    [({}, "sieve"), ({"fewest_tests": True}, "guided"), ({"seed": 1}, "guided"), ({"max_edge_size": "any"}, "guided")],
)
def test_a_quick_test_gets_a_quick_planner_unless_the_caller_chose_or_the_sets_are_too_many(
    client: hyperprobe.Client, monkeypatch: pytest.MonkeyPatch, choice: dict[str, object], strategy: str
) -> None:
    monkeypatch.setattr("hyperprobe._pace.LEAST_WAIT_SECONDS", 0)
    monkeypatch.setattr("hyperprobe._pace.TESTS_FACTOR", 0)
    assert hyperprobe.learn(range(20), reacts, server=client, **{"max_edge_size": 3} | choice).edges == EDGES
    assert client.session(next(client.sessions())["id"]).state.json["settings"]["strategy"] == strategy
