"""A call's arguments, flattened so that each value has a name to go by and a path to cite."""

from collections.abc import Iterator
from dataclasses import dataclass

from classification.engine.operations import limits
from classification.engine.operations.names import words_of
from classification.engine.operations.steps import Scope


@dataclass(frozen=True)
class Argument:
    name: str
    """Its nearest key, in snake case. The items of a list share the list's."""
    path: str
    value: object

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def is_top_level(self) -> bool:
        return self.path.count(".") == 1

    def quoted(self, scope: Scope) -> Scope:
        return scope.quoting(self.text, self.path)


def flattened(value: object, name: str = "", path: str = "arguments", depth: int = 0) -> Iterator[Argument]:
    """Every value inside the arguments. A list is given whole, and then item by item."""
    limits.check_nesting(depth)
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from flattened(item, "_".join(words_of(str(key))), f"{path}.{key}", depth + 1)
        return
    yield Argument(name, path, value)
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from flattened(item, name, f"{path}.{index}", depth + 1)


def named(arguments: list[Argument], names: str) -> list[Argument]:
    """The arguments with any of these names, which are given with spaces between them."""
    wanted = names.split()
    return [argument for argument in arguments if argument.name in wanted]


def texts(arguments: list[Argument], names: str) -> list[Argument]:
    """The arguments with any of these names whose values are text that is not blank."""
    return [argument for argument in named(arguments, names) if argument.text.strip()]


def is_true(arguments: list[Argument], names: str) -> bool:
    return any(argument.value is True for argument in named(arguments, names))
