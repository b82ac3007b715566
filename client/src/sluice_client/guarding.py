"""`@sluice.guard`, which submits each call of a Python function as a tool call and runs it only on a go-ahead."""

import dataclasses
import inspect
import json
from collections.abc import Awaitable, Callable, Collection
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import partial, wraps
from pathlib import PurePath
from typing import Any, TypeVar, Unpack, overload
from uuid import UUID

from sluice_client.blocking import WAIT_SECONDS, BlockingClient, Fields
from sluice_client.errors import SluiceError
from sluice_client.results import Json, Result

Function = TypeVar("Function", bound=Callable[..., Any])


class Guard:
    """The decorator, as `@sluice.guard` or `@sluice.guard(wait=60)`, for plain functions and coroutine functions.

    `ignore` names parameters that say nothing about what the call does, such as a database connection.
    """

    def __init__(self, sluice: BlockingClient, require_async: Callable[..., Awaitable[Result]]) -> None:
        self._sluice, self._require_async = sluice, require_async

    @overload
    def __call__(self, function: Function, /) -> Function: ...

    @overload
    def __call__(
        self, /, *, wait: float = ..., ignore: Collection[str] = ..., **fields: Unpack[Fields]
    ) -> Callable[[Function], Function]: ...

    def __call__(
        self,
        function: Callable[..., Any] | None = None,
        /,
        *,
        wait: float = WAIT_SECONDS,
        ignore: Collection[str] = (),
        **fields: Unpack[Fields],
    ) -> Any:
        decorator = partial(self._guarded, wait=wait, ignore=ignore, fields=fields)
        return decorator if function is None else decorator(function)

    def _guarded(self, function: Callable[..., Any], *, wait: float, ignore: Collection[str], fields: Fields) -> Any:
        signature = inspect.signature(function)
        if unknown := set(ignore) - signature.parameters.keys():
            raise TypeError(f"{function.__name__} has no parameter {unknown.pop()!r} to ignore.")

        def submission(args: tuple[Any, ...], kwargs: Json) -> Fields:
            arguments = _arguments(signature.bind(*args, **kwargs), {"self", "cls", *ignore})
            description = inspect.getdoc(function) or ""
            return {
                **fields,
                "tool_call": {"name": function.__name__, "arguments": arguments, "description": description},
            }

        def run(approved: Fields, args: tuple[Any, ...], kwargs: Json) -> Any:
            # Other code may have changed a list or an object while the call was held.
            if submission(args, kwargs) != approved:
                raise SluiceError(f"The arguments of {function.__name__} changed after they were submitted.")
            return function(*args, **kwargs)

        @wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            submitted = submission(args, kwargs)
            self._sluice.require(wait=wait, **submitted)
            return run(submitted, args, kwargs)

        @wraps(function)
        async def guarded_coroutine(*args: Any, **kwargs: Any) -> Any:
            submitted = submission(args, kwargs)
            await self._require_async(wait=wait, **submitted)
            return await run(submitted, args, kwargs)

        return guarded_coroutine if inspect.iscoroutinefunction(function) else guarded


def _arguments(call: inspect.BoundArguments, ignored: Collection[str]) -> Json:
    """Copy a call's arguments as plain JSON, with the defaults filled in, since the function acts on those too."""
    call.apply_defaults()
    arguments: Json = {}
    for name, value in call.arguments.items():
        if name in ignored:
            continue
        is_keywords = call.signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD
        try:
            arguments = dict(
                **arguments, **json.loads(json.dumps(value if is_keywords else {name: value}, default=_plain))
            )
        except (TypeError, ValueError) as error:
            raise SluiceError(
                f"{name} cannot be shown to Sluice ({error}). Name it in `ignore` if it is harmless."
            ) from error
    return arguments


def _plain(value: Any) -> Any:
    """Convert a value for `json.dumps`, or raise TypeError. `repr` could hide the very thing a reviewer must see."""
    match value:
        case Enum():
            return value.value
        case Decimal():
            # A number where that is exact, so that house rules can compare amounts.
            return float(value) if Decimal(str(float(value))) == value else str(value)
        case PurePath() | UUID() | date() | time() | timedelta():
            return str(value)
        case bytes() | bytearray():
            return value.decode(errors="backslashreplace")
        case set() | frozenset():
            return list(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    raise TypeError(f"a {type(value).__name__} has no JSON form")
