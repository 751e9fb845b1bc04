"""What a study found."""

import base64
import html
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

if TYPE_CHECKING:
    import pandas

Item = TypeVar("Item")


class Edge(tuple[Item, ...]):
    """A smallest combination that answers yes: a tuple of its items, with its proof."""

    probability: float | None
    checked: bool
    """Whether it has had all the second looks that a complete result needs."""
    yes_query: int
    """The query that tested it on its own."""
    no_queries: list[int]
    """Queries that answered no, and between them hold each subset with one item less."""

    @classmethod
    def _read(cls, edge: Mapping[str, Any], item: Callable[[str], Item]) -> Self:
        self = cls(map(item, edge["items"]))
        self.probability, self.checked = edge.get("probability"), edge["checked"]
        self.yes_query, self.no_queries = edge["evidence"]["yes"], edge["evidence"]["no"]
        return self


class Result(Generic[Item]):
    """It needs no server once it is made, and can be pickled."""

    def __init__(self, json: dict[str, Any], svg: str, experiments: int, item: Callable[[str], Item]) -> None:
        self.json = json
        """The whole reply of `GET /sessions/{id}/hypergraph`."""
        self.svg = svg
        self.experiments = experiments
        self.complete: bool = json["complete"]
        self.edges: list[Edge[Item]] = [Edge._read(edge, item) for edge in json["edges"]]
        self.statement: str = " ".join(json["statement"])
        """What the result rests on, in plain words."""

    def to_pandas(self) -> "pandas.DataFrame":
        """One edge a row."""
        import pandas

        facts = ["probability", "checked", "yes_query", "no_queries"]
        rows = [(tuple(edge), len(edge), *(getattr(edge, fact) for fact in facts)) for edge in self.edges]
        return pandas.DataFrame(rows, columns=["items", "size", *facts])

    def __repr__(self) -> str:
        edges = ("  " + " + ".join(map(str, edge)) for edge in self.edges)
        return "\n".join([self._heading(), *edges, self.statement]).rstrip()

    def _repr_html_(self) -> str:
        # As an image, the drawing's styles cannot reach the notebook around it.
        picture = f"data:image/svg+xml;base64,{base64.b64encode(self.svg.encode()).decode()}"
        heading, statement = html.escape(self._heading()), html.escape(self.statement)
        return f'<p><b>{heading}.</b> {statement}</p><img src="{picture}" alt="{heading}">'

    def _repr_svg_(self) -> str:
        return self.svg

    def _heading(self) -> str:
        edges = "1 edge" if len(self.edges) == 1 else f"{len(self.edges)} edges"
        return f"{edges} from {self.experiments} experiments, {'complete' if self.complete else 'not complete'}"
