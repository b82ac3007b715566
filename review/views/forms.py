"""The forms that the console's decisions and list filters are read with."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django import forms

from classification.engine.terms import Complexity, Json, Reason, Risk
from classification.models.fields import choices
from classification.rounds.outcomes import LABELS
from review.deciding import standing_approvals
from review.deciding.decision_rules import Action, ProposedDecision
from review.deciding.decisions import Seen

PICKED = "Picked among the candidates."


class StrictForm(forms.Form):
    """A form that refuses a field which it does not have, since its sender may have meant it as a limit."""

    def clean(self) -> None:
        if unknown := self.data.keys() - {*self.fields, "csrfmiddlewaretoken"}:
            raise forms.ValidationError(f"A decision has no field “{min(unknown)[:100]}”.")


class DecisionForm(StrictForm):
    """A decision on one request, from the console or the API. Whether it is allowed is for `decisions.decide`."""

    revision = forms.IntegerField()
    version = forms.IntegerField(required=False)
    action = forms.ChoiceField(choices=Action.choices, required=False)
    pick = forms.ChoiceField(required=False)
    primary_category = forms.ChoiceField(required=False)
    secondary_tags = forms.MultipleChoiceField(required=False)
    complexity_level = forms.ChoiceField(choices=choices(Complexity), required=False)
    risk_level = forms.ChoiceField(choices=choices(Risk), required=False)
    note = forms.CharField(max_length=2000, required=False)
    question = forms.CharField(max_length=1000, required=False)
    confirmed = forms.BooleanField(required=False)
    standing_minutes = forms.IntegerField(min_value=1, max_value=standing_approvals.MOST_MINUTES, required=False)
    by_one_key = forms.BooleanField(required=False)

    def __init__(self, data: Any, *, categories: Iterable[str], labels: Json) -> None:
        super().__init__(data)
        self.labels = labels
        options = [(name, name) for name in categories]
        for name in ("pick", "primary_category", "secondary_tags"):
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = options

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        sent = self.cleaned_data
        if bool(sent["action"]) == bool(sent["pick"]):
            raise forms.ValidationError("Choose what to do: one action, or one candidate.")
        if len(sent["secondary_tags"]) > 3:
            raise forms.ValidationError("Choose at most three tags.")
        self._refuse_what_would_be_dropped(self.proposed_decision())

    def _refuse_what_would_be_dropped(self, proposed: ProposedDecision) -> None:
        """Add an error for each field that the action would ignore, such as a question sent with "approve"."""
        if proposed.question and proposed.action is not Action.ASK:
            self.add_error("question", f"“{proposed.action}” asks nothing. “ask” does.")
        cause = f"“{proposed.action}” cannot change this. “override” can."
        if proposed.action is Action.OVERRIDE:
            cause = "This needs `primary_category`, which a tool call does not take."
        for name in LABELS:
            is_changed = name in self.data and self.cleaned_data[name] not in ("", self.labels[name])
            if is_changed and name not in proposed.changes:
                self.add_error(name, cause)

    def proposed_decision(self) -> ProposedDecision:
        sent = self.cleaned_data
        action = Action.OVERRIDE if sent["pick"] else Action(sent["action"])
        changes = {name: sent[name] for name in ("complexity_level", "risk_level") if sent[name]}
        category = sent["pick"] or sent["primary_category"] or self.labels["primary_category"]
        if action is Action.OVERRIDE and category:
            tags = self.labels["secondary_tags"] if sent["pick"] else dict.fromkeys(sent["secondary_tags"])
            changes |= {"primary_category": category, "secondary_tags": [tag for tag in tags if tag != category]}
        return ProposedDecision(
            action,
            changes=changes if action is not Action.APPROVE else {},
            note=sent["note"] or (PICKED if sent["pick"] else ""),
            question=sent["question"],
            confirmed=sent["confirmed"] and bool(sent["note"]),
            standing_minutes=sent["standing_minutes"],
            by_one_key=sent["by_one_key"] or bool(sent["pick"]),
        )


class BulkForm(StrictForm):
    """One decision on all the ticked rows of the queue."""

    action = forms.ChoiceField(choices=[(action, action) for action in (Action.APPROVE, Action.DENY)])
    note = forms.CharField(max_length=2000, required=False)
    item = forms.Field(widget=forms.MultipleHiddenInput, error_messages={"required": "Tick at least one request."})

    def clean_item(self) -> dict[UUID, Seen]:
        """Read the ticks. Each is `id:revision:version`, so that a request which has changed since can be refused."""
        try:
            ticks = (item.split(":", 2) for item in self.cleaned_data["item"])
            return {UUID(id): Seen(int(revision), *map(int, version)) for id, revision, *version in ticks}
        except ValueError:
            raise forms.ValidationError("The selection could not be read. Reload the page.") from None


class ListFilter(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    session = forms.CharField(required=False, max_length=200, strip=False)
    reason = forms.ChoiceField(choices=choices(Reason), required=False)
    risk = forms.ChoiceField(choices=choices(Risk), required=False)


def first_error(form: forms.BaseForm) -> str:
    """A form's first error as a sentence, with its field's label."""
    name, errors = next(iter(form.errors.items()))
    return f"{form[name].label}: {errors[0]}" if name in form.fields and name != "item" else str(errors[0])
