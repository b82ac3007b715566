"""What an installation's file may say, and reading it together with the files and variables that it names."""

import base64
import contextlib
import os
import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, model_validator
from pydantic.functional_validators import BeforeValidator

from classification.common.addresses import parse_url
from classification.importing.configs import read_as_written
from classification.importing.files import FileError
from classification.models import Queue
from review.models import Channel
from review.notices import channels

# In place of pydantic's wording, which speaks of Python's types.
COMPLAINTS = {
    "extra_forbidden": "no such key is known",
    "missing": "is required",
    "model_type": "must be a mapping, such as {}",
    "dict_type": "must be a mapping of names, such as {platform: {}}",
    "list_type": "must be a list, such as [a, b] or []",
    "string_type": "must be text",
    "path_type": "must be a file's path",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
}


def _check_name(name: str) -> str:
    if not name or name != name.strip() or not name.isprintable():
        raise ValueError("a name must be one line of text, with no space at either end")
    return name


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    assert isinstance(info.context, Path)
    return info.context / path


def _from_environment(variable: str) -> str:
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable):
        # It may be the secret itself, so it is not quoted.
        raise ValueError("must be the name of an environment variable, in capitals, such as TASKS_SECRET")
    if not (value := os.environ.get(variable, "").strip()):
        raise ValueError(f"the environment variable {variable} is not set")
    return value


def _check_signing_secret(secret: str) -> str:
    """Accept only a secret that Standard Webhooks allows: 24 to 64 bytes in base64, after a prefix."""
    with contextlib.suppress(ValueError):
        if secret.startswith("whsec_") and 24 <= len(base64.b64decode(secret[6:], validate=True)) <= 64:
            return secret
    raise ValueError("the variable must hold a secret such as `echo whsec_$(openssl rand -base64 32)` prints")


Name = Annotated[str, AfterValidator(_check_name)]
NearbyPath = Annotated[Path, AfterValidator(_beside_the_file)]
Secret = Annotated[str, AfterValidator(_from_environment), Field(repr=False)]
"""The file has a variable's name, and the field gets its value."""


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def blank_is_empty(cls, fields: Any) -> Any:
        """Read `platform:` as `platform: {}`."""
        return {} if fields is None else fields

    def has(self, key: str) -> bool:
        """Whether the file has this key. One that it leaves out keeps its stored value, and not the default here."""
        return key in self.model_fields_set


class ChannelEntry(Entry):
    slack: str = ""
    pager: Secret = Field("", alias="pager_env")
    shows_text: bool = False

    @property
    def kind(self) -> str:
        return Channel.Kind.SLACK if self.slack else Channel.Kind.PAGER

    @property
    def address(self) -> str:
        return self.slack or self.pager

    @model_validator(mode="after")
    def has_one_address(self) -> Self:
        if bool(self.slack) == bool(self.pager):
            raise ValueError("give either slack or pager_env")
        if mistake := channels.mistake_in(self.kind, self.address):
            raise ValueError(mistake)
        return self


class TeamEntry(Entry):
    members: list[Name] = []
    fallback: Name | None = None
    provider_group: str = ""
    channels: list[ChannelEntry] = []

    @model_validator(mode="after")
    def has_no_channel_twice(self) -> Self:
        if len({channel.address for channel in self.channels}) < len(self.channels):
            raise ValueError("two channels have the same address")
        return self


class PolicyEntry(Entry):
    config: NearbyPath | None = None
    examples: Annotated[list[NearbyPath], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)] = []

    @model_validator(mode="after")
    def names_a_file(self) -> Self:
        if not self.config and not self.examples:
            raise ValueError("give config, examples or both")
        return self


class ClientEntry(Entry):
    team: Name | None = None
    policies: list[Name] = []
    kept_policies: list[Name] = []
    environment: str = ""
    observing: bool = False
    allows_personal_keys: bool = False


class DestinationEntry(Entry):
    public_url: str = Field("", alias="url")
    secret_url: Secret = Field("", alias="url_env")
    secret: Annotated[Secret, AfterValidator(_check_signing_secret)] = Field(alias="secret_env")

    @property
    def url(self) -> str:
        return self.public_url or self.secret_url

    @model_validator(mode="after")
    def has_one_url(self) -> Self:
        if bool(self.public_url) == bool(self.secret_url):
            raise ValueError("give either url or url_env")
        try:
            has_login = "@" in parse_url(self.url).netloc
        except ValueError as error:
            raise ValueError(f"this URL cannot be used: {error}") from None
        if has_login and self.public_url:
            raise ValueError("a URL with a login is a secret, so put it in a variable and name that in url_env")
        return self


_MayBeBlank = BeforeValidator(lambda section: {} if section is None else section)


class Installation(Entry):
    teams: Annotated[dict[Name, TeamEntry], _MayBeBlank] = {}
    policies: Annotated[dict[Name, PolicyEntry], _MayBeBlank] = {}
    clients: Annotated[dict[Name, ClientEntry], _MayBeBlank] = {}
    destinations: Annotated[dict[Queue, DestinationEntry], _MayBeBlank] = {}


def read_installation(path: Path) -> Installation:
    """Read and validate the file. Raises FileError, which lists every mistake and quotes no value."""
    content = read_as_written(path)
    if not isinstance(content, dict):
        raise FileError("must be a YAML mapping, such as `teams: {platform: {}}`")
    try:
        return Installation.model_validate(content, context=path.parent)
    except ValidationError as error:
        mistakes = [
            f"{'.'.join(str(part) for part in each['loc'] if part != '[key]')}: "
            + COMPLAINTS.get(each["type"], each["msg"].removeprefix("Value error, "))
            for each in error.errors()
        ]
        raise FileError("; ".join(mistakes)) from None
