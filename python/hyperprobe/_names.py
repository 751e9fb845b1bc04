"""Between the caller's items, which may be any objects, and the names that the server knows them by."""

from collections.abc import Iterable
from typing import Any, Generic

from ._client import Query
from ._result import Item


class Names(Generic[Item]):
    """`items` and `settings` are as given, with a name in the place of each item."""

    def __init__(self, items: Iterable[Item], settings: dict[str, Any]) -> None:
        always = _by_name("always", [] if settings.get("always") is None else settings["always"])
        sought = _by_name("items", items)
        self._items = always | sought
        self._places = {name: place for place, name in enumerate(self._items)}
        self.items = list(sought)
        self.settings = {name: _with_names(name, value) for name, value in settings.items()}
        if always:
            self.settings["always"] = list(always)

    def item(self, name: str) -> Item:
        return self._items[name]

    def pool(self, query: Query) -> list[Item]:
        try:
            return [self._items[name] for name in sorted(query.always + query.items, key=self._places.__getitem__)]
        except KeyError as name:
            raise ValueError(f"the study asks for {name}, which is in neither `items` nor `always`") from None


def _by_name(field: str, items: Iterable[Item]) -> dict[str, Item]:
    named: dict[str, Item] = {}
    for item in _listed(field, items):
        if str(item) in named:
            raise ValueError(f"{field}: two are named {str(item)!r}")
        named[str(item)] = item
    return named


def _listed(field: str, items: Iterable[Item]) -> Iterable[Item]:
    """A string would be taken apart into its letters."""
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise TypeError(f"{field}: give a list or a range, not {items!r}")
    return items


def _with_names(setting: str, value: Any) -> Any:
    """What has another shape than the setting takes is left for the server to refuse."""

    def names(items: Iterable[Any]) -> list[str]:
        return [str(item) for item in _listed(setting, items)]

    def row(given: Any) -> Any:
        return given | {"items": names(given["items"])} if isinstance(given, dict) and "items" in given else given

    match setting, value:
        case _, None:
            return None
        case "forbidden" | "sides", _:
            return [names(items) for items in _listed(setting, value)]
        case "observations", _:
            return [row(given) for given in _listed(setting, value)]
        case "hints", dict():
            return {kind: _with_names(f"hints.{kind}", hints) for kind, hints in value.items()}
        case "hints.scores", dict():
            return {title: [row(given) for given in _listed(setting, scores)] for title, scores in value.items()}
        case "hints.traits", dict():
            return {title: {str(item): of for item, of in dict(trait).items()} for title, trait in value.items()}
    return value
