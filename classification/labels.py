"""What reviewers have taught. A label applies at once to its own request's twins, and to the rest after a refit."""

from collections.abc import Iterator

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from classification.engine import precedents
from classification.engine.policy.schema import Example
from classification.engine.terms import Json, Risk
from classification.engine.verdict import Precedent
from classification.exchanges.pairs import pairs_of, said
from classification.models import Classification, Label, LabelKey

# "Yes, do that" means something else in every conversation.
FEWEST_WORDS = 2
MOST_COMPARED = 20


def teach(classification: Classification, *, category: str | None, risk: Risk | None) -> None:
    if classification.is_call:
        return
    withdraw(classification)
    text = _whole_text(classification)
    wording = precedents.wording_of(text)
    leans_on_history = classification.context.get("history") and len(wording) <= 2 * FEWEST_WORDS
    if (category or risk) and len(wording) >= FEWEST_WORDS and not leans_on_history:
        label = Label.objects.create(
            classification=classification,
            policy=classification.policy,
            text=text,
            category=category or "",
            risk=risk or "",
        )
        LabelKey.objects.bulk_create(LabelKey(label=label, key=key) for key in precedents.keys_of(wording))


def withdraw(classification: Classification, *, erase: bool = False) -> None:
    LabelKey.objects.filter(label__classification=classification).delete()
    classification.labels.filter(withdrawn_at=None).update(withdrawn_at=timezone.now())
    if erase:
        classification.labels.update(text="")


def teaching(policy: str) -> QuerySet[Label]:
    return Label.objects.filter(policy=policy, withdrawn_at=None)


def as_examples(policy: str) -> Iterator[Json]:
    """Rows that `load_policy --examples` reads."""
    for text, category in (
        teaching(policy).exclude(category="").order_by("id").values_list("text", "category").iterator()
    ):
        yield {"text": text, "category": category, "private": True}


def precedent_for(classification: Classification) -> Precedent | None:
    text = _whole_text(classification)
    wording = precedents.wording_of(text)
    sharing = LabelKey.objects.filter(key__in=precedents.keys_of(wording))
    # Most requests have no precedent, and this is a third of the cost of the ranking below.
    if not sharing.exists():
        return None
    sharing = sharing.filter(label__policy=classification.policy)
    # Those that raised the risk come first, so that no number of approvals can crowd one out.
    raised = Q(label__risk__gt="")
    ranked = sharing.values("label").annotate(shared=Count("id"), raised=Count("id", filter=raised))
    rows = list(ranked.order_by("-raised", "-shared", "-label")[:MOST_COMPARED])
    if len(rows) == MOST_COMPARED and rows[0]["raised"]:
        rows += ranked.order_by("-shared", "-label")[:MOST_COMPARED]
    ids = [row["label"] for row in rows]
    near = [
        label
        for label in Label.objects.filter(id__in=ids)
        if precedents.is_nearly_identical(wording, precedents.wording_of(label.text))
    ]
    if not near:
        return None
    deciding = max(near, key=lambda label: (bool(label.category), label.text == text, label.id))
    is_exact = deciding.text == text
    # Only the start of a long text was compared, and what is asked may come after a preamble that many share.
    is_compared_whole = is_exact or max(len(text), len(deciding.text)) <= precedents.MOST_CHARACTERS
    category = deciding.category if is_compared_whole else ""
    return Precedent(category or None, Risk.highest(label.risk for label in near), is_exact)


def nearest_of_same_client(classification: Classification, count: int = 3) -> list[Example]:
    """Only the same client's, because an LLM can be talked into repeating what it was shown."""
    harmless = teaching(classification.policy).filter(classification__chain_hold="").exclude(category="")
    recent = harmless.filter(classification__client=classification.client_id)
    own = precedents.wording_of(_whole_text(classification))
    scored = [
        (precedents.likeness(own, precedents.wording_of(label.text)), label) for label in recent.order_by("-id")[:500]
    ]
    nearest = sorted(scored, key=lambda pair: -pair[0])[:count]
    return [Example(label.text, label.category, is_private=True) for score, label in nearest if score]


def _whole_text(classification: Classification) -> str:
    answers = said(pairs_of(classification), "answer")
    return "\n".join([*classification.context.get("earlier_texts", ()), classification.text, *answers])
