"""`@sluice.guard`: a Python call as a tool call."""

import dataclasses
import inspect
import json
from collections.abc import Callable, Collection
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import wraps
from pathlib import PurePath
from typing import Any
from uuid import UUID

from sluice_client.async_client import AsyncSluice
from sluice_client.client import Fields, Sluice
from sluice_client.errors import SluiceError
from sluice_client.results import Json


def guard(sluice: Sluice, *, wait: float, ignore: Collection[str], fields: Fields) -> Callable[[Any], Any]:
    def decorator(function: Callable[..., Any]) -> Callable[..., Any]:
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
            sluice.require(wait=wait, **submitted)
            return run(submitted, args, kwargs)

        @wraps(function)
        async def guarded_coroutine(*args: Any, **kwargs: Any) -> Any:
            submitted = submission(args, kwargs)
            await AsyncSluice.around(sluice).require(wait=wait, **submitted)
            return await run(submitted, args, kwargs)

        return guarded_coroutine if inspect.iscoroutinefunction(function) else guarded

    return decorator


def _arguments(call: inspect.BoundArguments, ignored: Collection[str]) -> Json:
    """A copy in plain JSON, with the defaults filled in, since the function will act on those too."""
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
    """There is no falling back on `repr`, which may hide the very thing that a reviewer has to see."""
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
