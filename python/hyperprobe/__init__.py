"""Finds every smallest combination of items that makes a test say yes.

`learn` runs a whole study against a function. `Client` is for lab software on a shared server.
"""

from ._client import Client, Query, Session, State
from ._errors import Error, Refused, Unavailable
from ._learn import learn
from ._result import Edge, Result
from ._server import private_server

__all__ = [
    "Client",
    "Edge",
    "Error",
    "Query",
    "Refused",
    "Result",
    "Session",
    "State",
    "Unavailable",
    "learn",
    "private_server",
]
