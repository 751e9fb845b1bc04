from collections.abc import Iterator

import hyperprobe
import pytest


@pytest.fixture(autouse=True)
def no_named_server(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("HYPERPROBE_URL", raising=False)


@pytest.fixture(scope="session")
def client() -> Iterator[hyperprobe.Client]:
    with hyperprobe.private_server() as client:
        yield client
