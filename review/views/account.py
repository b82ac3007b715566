"""A person's own page: their roles, teams, tokens and API keys."""

from django import forms
from django.contrib import messages
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils import timezone
from django.views.decorators.http import require_POST

from classification.clients import api_keys
from classification.models import Client
from review.accounts import people, tokens
from review.accounts.people import READ, REQUEST
from review.views import reloads
from review.views.access import ConsoleRequest, needs


class ExpiringForm(forms.Form):
    days = forms.TypedChoiceField(
        label="Expires",
        choices=[(7, "In 7 days"), (30, "In 30 days"), (90, "In 90 days"), (365, "In a year"), ("", "Never")],
        coerce=int,
        empty_value=None,
        initial=90,
        required=False,
    )


class TokenForm(ExpiringForm):
    name = forms.CharField(label="What it is for", max_length=100)


class KeyForm(ExpiringForm):
    prefix = "key"
    client = forms.ModelChoiceField(Client.objects.filter(allows_personal_keys=True).order_by("name"), empty_label=None)


@needs(REQUEST)
def account(request: ConsoleRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request)
    if not request.user.has_perm(READ):
        raise PermissionDenied
    if reloads.is_reload(request):
        return _already_made(request)
    if not (form := TokenForm(request.POST)).is_valid():
        return _page(request, form=form, status=400)
    reloads.remember(request)
    return _page(request, secret=tokens.create(request.user, actor=people.actor_of(request.user), **form.cleaned_data))


@needs(REQUEST)
def create_key(request: ConsoleRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("review:account")
    if reloads.is_reload(request):
        return _already_made(request)
    if not (form := KeyForm(request.POST)).is_valid():
        return _page(request, key_form=form, status=400)
    reloads.remember(request)
    client, days = form.cleaned_data["client"], form.cleaned_data["days"]
    secret = api_keys.create_key(client.name, person=request.user, days=days, actor=people.actor_of(request.user))
    return _page(request, new_key=secret)


def _already_made(request: ConsoleRequest) -> HttpResponse:
    messages.warning(request, reloads.ALREADY_MADE)
    return redirect("review:account")


def _page(request: ConsoleRequest, *, status: int = 200, **shown: object) -> HttpResponse:
    """The account page. A new secret is shown in it directly, since a redirect would put it in a cookie."""
    keys = api_keys.in_force(timezone.now()).filter(person=request.user)
    context = {
        "person": people.describe(request.user),
        "tokens": tokens.in_force().filter(user=request.user).order_by("-created_at"),
        "keys": keys.select_related("client").order_by("-created_at"),
        "form": TokenForm(),
        "key_form": KeyForm(),
    }
    return render(request, "review/account.html", context | shown, status=status)


@require_POST
@needs(REQUEST)
def revoke_key(request: ConsoleRequest, id: int) -> HttpResponse:
    key = get_object_or_404(request.user.api_keys, id=id)
    api_keys.revoke_key(key, actor=people.actor_of(request.user))
    messages.success(request, f"{key} no longer works.")
    return redirect("review:account")


@require_POST
@needs(READ)
def revoke_token(request: ConsoleRequest, id: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, id=id)
    tokens.revoke(token, actor=people.actor_of(request.user))
    messages.success(request, f"{token} no longer works.")
    return redirect("review:account")


class ChangePassword(SuccessMessageMixin[PasswordChangeForm], PasswordChangeView):
    template_name = "review/password.html"
    success_url = reverse_lazy("review:queue")
    success_message = "Your password has been changed."
