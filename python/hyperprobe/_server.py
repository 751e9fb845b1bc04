"""The binary that the wheel holds, and a private server."""

import os
import secrets
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import metadata
from pathlib import Path

from ._client import Client
from ._errors import Unavailable

NAME = "hyperprobe.exe" if os.name == "nt" else "hyperprobe"
# Nobody restarts a private server, so there is little to wait for.
PATIENCE_SECONDS = 3


def binary() -> str:
    """The one that was installed with this package, whatever the PATH holds."""
    recorded = [Path(file.locate()) for file in metadata.files("hyperprobe") or [] if file.name == NAME]
    # `pip install --target` moves the scripts after it has recorded them.
    for path in [Path(__file__).parent.parent / "bin" / NAME, *recorded]:
        if path.is_file():
            return str(path.resolve())
    raise Unavailable("the hyperprobe binary is missing; install the package again")


@contextmanager
def private_server(database: str | os.PathLike[str] | None = None) -> Iterator[Client]:
    """A server on a free loopback port, with a token that only the yielded client knows.

    It keeps its sessions in the SQLite file `database`, or else only while it runs.
    """
    with ExitStack() as stack:
        if database is None:
            database = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="hyperprobe-")), "study.db")
        token = secrets.token_hex(32)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HYPERPROBE_")}
        log = stack.enter_context(tempfile.TemporaryFile())
        # In a session of its own, Ctrl-C does not stop it before the last answers are stored.
        process = subprocess.Popen(
            [binary(), "serve", "--listen=127.0.0.1:0", "--log=error", "--until-input-ends"],
            env=environment | {"HYPERPROBE_ADMIN_TOKEN": token, "HYPERPROBE_DATABASE_URL": f"sqlite://{database}"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        stack.enter_context(process)
        # Closing its input is not enough: a process that the test forked may hold the pipe too.
        stack.callback(process.terminate)
        greeting = process.stdout.readline().decode() if process.stdout else ""
        if not greeting:
            process.wait()
            log.seek(0)
            raise Unavailable(f"the private server did not start: {log.read().decode(errors='replace').strip()}")
        yield stack.enter_context(Client(greeting.split()[-1], token, patience=PATIENCE_SECONDS))
