"""Finishes a session through a client that was generated from openapi.yaml."""

import os

from hyperprobe_client import AuthenticatedClient
from hyperprobe_client.api.sessions import answer_queries, create_session, get_hypergraph
from hyperprobe_client.models import Answers, Hypergraph, NewSession, Problem, QueryAnswer, State, Status

EDGES = {frozenset({"2", "9"}), frozenset({"5"}), frozenset({"7", "11"})}


def reacts(pool: list[str]) -> bool:
    return any(edge <= set(pool) for edge in EDGES)


def main() -> None:
    client = AuthenticatedClient(os.environ["HYPERPROBE_URL"], os.environ["HYPERPROBE_ADMIN_TOKEN"])
    refusal = create_session.sync(client=client, body=NewSession(items=0, max_edge_size=2))
    assert isinstance(refusal, Problem) and refusal.status == 422, refusal

    state = create_session.sync(client=client, body=NewSession(items=12, max_edge_size=2, batch_size=4))
    while isinstance(state, State) and state.status in (Status.RUNNING, Status.PLANNING):
        answers = [QueryAnswer(query.id, reacts(query.items)) for query in state.queries or []]
        state = answer_queries.sync(state.id, client=client, body=Answers(answers=answers))
    assert isinstance(state, State), state

    result = get_hypergraph.sync(state.id, client=client)
    assert isinstance(result, Hypergraph) and result.complete, result
    assert {frozenset(edge.items) for edge in result.edges} == EDGES, result


if __name__ == "__main__":
    main()
