"""Keys, scopes and rates, which every route shares."""

from collections.abc import Collection, Mapping
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated, PermissionDenied
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from classification.clients import api_keys
from classification.engine import admission
from classification.engine.admission import BodyT
from classification.models import ApiKey, Client, KeyScope

SUBMIT, CONSUME, EITHER = (KeyScope.SUBMIT,), (KeyScope.CONSUME,), (KeyScope.SUBMIT, KeyScope.CONSUME)


def bearer(request: Request, *, or_else: str) -> str:
    scheme, _, secret = request.headers.get("Authorization", "").strip().partition(" ")
    if scheme.lower() != "bearer":
        raise NotAuthenticated(or_else)
    return secret.strip()


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, ApiKey]:
        secret = bearer(request, or_else="Send an API key as `Authorization: Bearer KEY`.")
        if (key := api_keys.find_key(secret)) is None:
            raise AuthenticationFailed("This API key is unknown, expired or revoked.")
        return None, key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    name = "apiKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class JsonView(APIView):
    permission_classes = []

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[BaseRenderer, str]:
        return JSONRenderer(), JSONRenderer.media_type

    def body(self, shape: type[BodyT]) -> BodyT:
        """The body, parsed as JSON whatever its content type, because `curl -d` labels it a form."""
        return admission.parse(shape, admission.decode(self.request.body))


class KeyedView(JsonView):
    authentication_classes = [KeyAuthentication]
    scopes: Mapping[str, Collection[KeyScope]]
    """By method, the scopes of which a key needs one."""
    counts_itself: Collection[str] = ()
    """The methods whose handlers count the request against the rate."""

    @property
    def key(self) -> ApiKey:
        assert isinstance(self.request.auth, ApiKey)
        return self.request.auth

    @property
    def client(self) -> Client:
        return self.key.client

    @property
    def accepted_scopes(self) -> Collection[KeyScope]:
        return self.scopes.get("GET" if self.request.method == "HEAD" else str(self.request.method), ())

    def check_permissions(self, request: Request) -> None:
        if self.accepted_scopes and set(self.accepted_scopes).isdisjoint(self.key.scopes):
            raise PermissionDenied(f"This needs a key with the {' or '.join(self.accepted_scopes)} scope.")

    def check_throttles(self, request: Request) -> None:
        if request.method not in self.counts_itself:
            api_keys.spend(self.key)
