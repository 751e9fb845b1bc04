"""What the package raises."""


class Error(Exception):
    """`detail` names the cause, in the server's words if it replied. `status` is that reply's, or else None."""

    def __init__(self, detail: str, status: int | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.status = status


class Refused(Error):
    """The request changed nothing, and would be refused again."""


class Unavailable(Error):
    """The server failed, or stayed busy or out of reach. The request was stored whole or not at all."""
