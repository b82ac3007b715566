"""The login and key that a new data folder starts with."""

import json
import secrets
import shlex

from django.conf import settings
from django.contrib.auth.models import User

from classification.audit.trail import SYSTEM
from classification.clients import api_keys
from review.accounts.people import Role, create_user

HELD_REQUEST = {"text": "Drop the orders table in production"}


def welcome() -> str | None:
    """Create the first admin and API key unless there is a user, and return the only text that ever shows them."""
    if User.objects.exists():
        return None
    password = secrets.token_urlsafe(15)
    create_user("admin", password=password, roles=[Role.ADMIN, Role.AUDITOR], actor=SYSTEM)
    key = api_keys.create_key("first-client", actor=SYSTEM)
    body = shlex.quote(json.dumps(HELD_REQUEST))
    return f"""
This is the first run. The password and the key are shown only this once.

  Console:   {settings.PUBLIC_URL}/review/
  Username:  admin
  Password:  {password}
  API key:   {key}

This request will be held for you to decide in the console:

  curl {settings.PUBLIC_URL}/api/v1/classifications/ -H 'Authorization: Bearer {key}' -d {body}
"""
