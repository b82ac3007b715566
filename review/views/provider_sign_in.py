"""Signing in through OpenID Connect: the authorization code flow, with PKCE and a nonce."""

import logging
from functools import cache
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from classification.common.errors import Refusal
from review.access import single_sign_on
from review.access.single_sign_on import Profile

logger = logging.getLogger(__name__)

NEXT = "after_provider"
TIMEOUT_SECONDS = 10


@never_cache
def start(request: HttpRequest) -> HttpResponse:
    """Send the browser to the provider to sign in."""
    provider, page = _provider(), request.GET.get("next", "")
    request.session[NEXT] = page if url_has_allowed_host_and_scheme(page, request.get_host()) else ""
    try:
        response: HttpResponse = provider.authorize_redirect(
            request, request.build_absolute_uri(reverse("review:provider-finish"))
        )
    except Exception as error:  # Authlib passes on the errors of requests, json and joserfc as they are.
        return _failed(request, error)
    return response


@never_cache
def finish(request: HttpRequest) -> HttpResponse:
    """Check what the provider sent back, and sign its person in."""
    provider = _provider()
    try:
        issuer = provider.load_server_metadata()["issuer"]
        # Google documents both spellings.
        issuers = [issuer, "accounts.google.com"] if issuer == settings.GOOGLE_ISSUER else [issuer]
        expected = {"iss": issuers, "aud": [settings.OIDC_CLIENT_ID]}
        options = {claim: {"essential": True, "values": values} for claim, values in expected.items()}
        token = provider.authorize_access_token(request, claims_options=options)
        said = dict(token["userinfo"])
        # Some providers keep the ID token small, and give the rest only when asked.
        if not {"email", settings.OIDC_GROUPS_CLAIM} <= said.keys() and "userinfo_endpoint" in provider.server_metadata:
            if (more := provider.userinfo(token=token))["sub"] != said["sub"]:
                raise ValueError("the user info is of somebody else")
            if "email" in said and more.get("email", said["email"]) != said["email"]:
                # What the token said of one address does not verify another.
                said |= {"email_verified": False, "xms_edov": False}
            said |= more
    except Exception as error:
        return _failed(request, error)
    try:
        user = single_sign_on.admit(Profile.of(said))
    except Refusal as refusal:
        return _back(request, str(refusal))
    page = request.session.pop(NEXT, "")
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect(page if page.startswith(("/", "http")) else settings.LOGIN_REDIRECT_URL)


def _failed(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.warning("Single sign-on failed: %r", error)
    return _back(request, "Single sign-on did not go through. Try again. If it persists, Sluice's log has the cause.")


def _back(request: HttpRequest, why: str) -> HttpResponse:
    messages.error(request, why)
    return redirect(reverse("review:sign-in", query={"next": request.session.get(NEXT, "")}))


def _provider() -> Any:
    if not single_sign_on.is_set_up():
        raise Http404
    return _client(settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET)


@cache
def _client(issuer: str, client_id: str, client_secret: str) -> Any:
    """The provider's OAuth client. It is cached, because it keeps the provider's metadata and keys."""
    from authlib.integrations.django_client import OAuth  # Only an installation with a provider pays for importing it.

    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=client_secret,
        server_metadata_url=f"{issuer}/.well-known/openid-configuration",
        client_kwargs={
            "scope": settings.OIDC_SCOPES,
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )
