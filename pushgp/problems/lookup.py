"""Problems that are known by name, where a name such as even-5-parity may have a number in it."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

Maker = TypeVar("Maker", bound=Callable[..., Any])


class Catalogue:
    """Functions that make problems. An N in a name is a number that the function is given."""

    def __init__(self) -> None:
        self.descriptions: dict[str, str] = {}
        self._makers: dict[str, Callable[..., Any]] = {}

    def add(self, name: str, description: str) -> Callable[[Maker], Maker]:
        def added(maker: Maker) -> Maker:
            self.descriptions[name], self._makers[name] = description, maker
            return maker

        return added

    def make(self, name: str) -> tuple[str, Any] | None:
        """Give the name as it is properly spelt and what its function gives, or None if it has
        none.
        """
        for pattern, maker in self._makers.items():
            if match := re.fullmatch(pattern.replace("N", "([0-9]{1,9})"), name.strip().lower()):
                numbers = [*map(int, match.groups())]
                return pattern.replace("N", "{}").format(*numbers), maker(*numbers)
        return None
