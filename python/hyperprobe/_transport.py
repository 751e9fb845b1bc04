"""HTTP, with the waiting and retrying that every request needs."""

import itertools
import json
import os
import time
import urllib.request
import uuid
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import urllib3

from ._errors import Refused, Unavailable

TIMEOUT = urllib3.Timeout(connect=10, read=300)
LONGEST_PAUSE = 5.0
# A proxy sends 502 and 504 while the server behind it restarts.
PASSING = (502, 503, 504)
# A URL that has never answered is more likely mistyped than restarting.
FIRST_CONTACT_TRIES = 3


def encode(body: Any) -> bytes:
    return json.dumps(body, default=_plain, allow_nan=False).encode()


def _plain(value: Any) -> Any:
    """NumPy's and pandas' values, sets and paths, as JSON has them."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "to_dict"):
        return value.to_dict()
    return value.tolist() if hasattr(value, "tolist") else list(value)


class Transport:
    """Threads may share it."""

    def __init__(self, url: str, token: str, patience: float) -> None:
        self.url = url.rstrip("/")
        self._token = token.strip()
        self._patience = patience
        self._has_answered = False
        self._pool = _pool_for(self.url)

    def send(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        parameters: Mapping[str, Any] | None = None,
        key: str | None = None,
    ) -> bytes:
        """Every try has the same `Idempotency-Key`, so a request whose reply was lost does not count twice."""
        given = {name: _word(value) for name, value in (parameters or {}).items() if value is not None}
        url = f"{self.url}{path}?{urlencode(given)}" if given else self.url + path
        headers = {"Authorization": f"Bearer {self._token}", "Idempotency-Key": key or str(uuid.uuid4())}
        deadline = None
        for tries in itertools.count(1):
            pause = min(0.05 * 2 ** min(tries, 10), LONGEST_PAUSE)
            try:
                reply = self._pool.urlopen(method, url, body=body, headers=headers, redirect=False)
            except urllib3.exceptions.HTTPError as cause:
                failure = Unavailable(f"cannot reach {self.url}: {cause}")
                if not self._has_answered and tries >= FIRST_CONTACT_TRIES:
                    break
            else:
                self._has_answered = True
                if 200 <= reply.status < 300:
                    return reply.data
                wait = reply.headers.get("Retry-After", "")
                # A 429 without a time is a quota, which waiting does not clear.
                if reply.status not in PASSING and not (reply.status == 429 and wait):
                    raise (Unavailable if reply.status >= 500 else Refused)(_detail(reply), reply.status)
                failure = Unavailable(_detail(reply), reply.status)
                pause = float(wait) if wait.isdecimal() else pause
            deadline = deadline or time.monotonic() + self._patience
            if time.monotonic() + pause > deadline:
                break
            time.sleep(pause)
        raise failure

    def close(self) -> None:
        self._pool.clear()


def _pool_for(url: str) -> urllib3.PoolManager:
    parts = urllib3.util.parse_url(url)
    if parts.scheme not in ("http", "https") or not parts.host:
        raise ValueError(f"the server {url!r} is not like https://lab.example.org")
    proxy = urllib.request.getproxies().get(parts.scheme)
    if not proxy or parts.host in ("localhost", "127.0.0.1", "[::1]") or urllib.request.proxy_bypass(parts.host):
        return urllib3.PoolManager(timeout=TIMEOUT, retries=False, maxsize=16)
    login = urllib3.make_headers(proxy_basic_auth=urllib3.util.parse_url(proxy).auth)
    return urllib3.ProxyManager(proxy, proxy_headers=login, timeout=TIMEOUT, retries=False, maxsize=16)


def _word(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _detail(reply: urllib3.BaseHTTPResponse) -> str:
    try:
        return str(json.loads(reply.data)["detail"])
    except (ValueError, LookupError, TypeError):
        return f"the server replied {reply.status} {reply.reason}"
