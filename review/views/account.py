"""A person's own page: their roles, teams and tokens."""

from django import forms
from django.contrib import messages
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_POST

from review.accounts import people, tokens
from review.accounts.people import READ
from review.views.access import ConsoleRequest, needs


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=100)
    days = forms.TypedChoiceField(
        label="Expires",
        choices=[(7, "In 7 days"), (30, "In 30 days"), (90, "In 90 days"), (365, "In a year"), ("", "Never")],
        coerce=int,
        empty_value=None,
        initial=90,
        required=False,
    )


@needs(READ)
def account(request: ConsoleRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST if request.method == "POST" else None, label_suffix=""), None
    if form.is_valid():
        # Shown in this very reply. A redirect would have to keep it in a cookie or the session.
        secret = tokens.create(request.user, actor=people.actor_of(request.user), **form.cleaned_data)
        form = TokenForm(label_suffix="")
    context = {
        "person": people.describe(request.user),
        "tokens": tokens.in_force().filter(user=request.user).order_by("-created_at"),
        "form": form,
        "secret": secret,
    }
    return render(request, "review/account.html", context, status=400 if form.errors else 200)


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
