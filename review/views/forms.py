from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django import forms

from classification.engine.terms import Complexity, Json, Reason, Risk
from classification.models.fields import choices
from review.deciding import standing_approvals
from review.deciding.decision_rules import Action, ProposedDecision
from review.deciding.decisions import Seen

PICKED = "Picked among the candidates."


class DecisionForm(forms.Form):
    """Checks what was sent. Whether the decision is allowed is for `decisions.decide` to say."""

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

    def __init__(self, data: Any, *, categories: Iterable[str], labels: Json) -> None:
        super().__init__(data)
        self.labels = labels
        options = [(name, name) for name in categories]
        for name in ("pick", "primary_category", "secondary_tags"):
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = options

    def clean(self) -> None:
        if not self.cleaned_data.get("action") and not self.cleaned_data.get("pick"):
            raise forms.ValidationError("Choose what to do.")
        if len(self.cleaned_data.get("secondary_tags", ())) > 3:
            raise forms.ValidationError("Choose at most three tags.")

    def proposed_decision(self) -> ProposedDecision:
        sent = self.cleaned_data
        action = Action.OVERRIDE if sent["pick"] else Action(sent["action"])
        changes = {name: sent[name] for name in ("complexity_level", "risk_level") if sent[name]}
        category = sent["pick"] or sent["primary_category"] or self.labels["primary_category"]
        if action is Action.OVERRIDE and category:
            tags = self.labels["secondary_tags"] if sent["pick"] else dict.fromkeys(sent["secondary_tags"])
            changes |= {"primary_category": category, "secondary_tags": [tag for tag in tags if tag != category]}
        note = sent["note"] or (PICKED if sent["pick"] else "")
        return ProposedDecision(
            action,
            changes if action is not Action.APPROVE else {},
            note,
            sent["question"],
            sent["confirmed"] and bool(sent["note"]),
            sent["standing_minutes"],
        )


class BulkForm(forms.Form):
    action = forms.ChoiceField(choices=[(action, action) for action in (Action.APPROVE, Action.DENY)])
    note = forms.CharField(max_length=2000, required=False)
    item = forms.Field(widget=forms.MultipleHiddenInput, error_messages={"required": "Tick at least one request."})

    def clean_item(self) -> dict[UUID, Seen]:
        """Each is `id:revision:version`, so that a request which changed since the page was drawn is refused."""
        try:
            ticks = (item.split(":", 2) for item in self.cleaned_data["item"])
            return {UUID(id): Seen(int(revision), *map(int, version)) for id, revision, *version in ticks}
        except ValueError:
            raise forms.ValidationError("The selection could not be read. Reload the page.") from None


class ListFilter(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    reason = forms.ChoiceField(choices=choices(Reason), required=False)
    risk = forms.ChoiceField(choices=choices(Risk), required=False)


def first_error(form: forms.BaseForm) -> str:
    name, errors = next(iter(form.errors.items()))
    return f"{form[name].label}: {errors[0]}" if name in form.fields and name != "item" else str(errors[0])
