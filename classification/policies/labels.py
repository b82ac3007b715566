"""What reviewers have taught. A label applies at once to its own client's repeats, and to the rest after a refit."""

from collections.abc import Iterator
from itertools import chain

from django.db.models import Count, QuerySet
from django.utils import timezone

from classification.common.compiled_sql import compiled
from classification.common.streaming import streamed
from classification.engine.policy.definition import DEFAULT
from classification.engine.policy.schema import Example
from classification.engine.reading import similarity
from classification.engine.terms import Json, Risk
from classification.engine.verdict import Precedent
from classification.models import Classification, Label, LabelKey
from classification.privacy.masking import Masker, masked
from classification.privacy.originals import as_sent
from classification.rounds.pairs import pairs_of, said

# "Yes, do that" means something else in every conversation.
FEWEST_WORDS = 2
MOST_COMPARED = 20
MOST_IN_A_PROMPT = 3


def teach(
    classification: Classification, *, category: str | None, risk: Risk | None, chance: float | None = None
) -> None:
    """Store what a decision teaches, in place of any earlier label of this request. `chance` is as on `Label`."""
    if classification.is_call:
        return
    withdraw(classification)
    text = _whole_text(classification)
    wording = similarity.wording_of(text)
    leans_on_history = classification.context.get("history") and len(wording) <= 2 * FEWEST_WORDS
    if (category or risk or chance) and len(wording) >= FEWEST_WORDS and not leans_on_history:
        label = Label.objects.create(
            classification=classification,
            policy=classification.policy,
            text=text,
            category=category or "",
            risk=risk or "",
            chance=chance,
        )
        if category or risk:
            LabelKey.objects.bulk_create(LabelKey(label=label, key=key) for key in similarity.keys_of(wording))


def withdraw_approvals_of_same(classification: Classification) -> None:
    """Withdraw this client's earlier approvals of the same request, now that a reviewer has stopped one."""
    if classification.is_call:
        return
    text = _whole_text(classification)
    sharing = LabelKey.objects.filter(key__in=similarity.keys_of(similarity.wording_of(text))).values("label")
    own = teaching(classification.policy).filter(id__in=sharing, classification__client=classification.client_id)
    content = similarity.content_of(text)
    for label in own.exclude(category=""):
        is_same = similarity.content_of(label.text) == content
        if is_same and not label.is_dangerous and _has_same_setting(label.classification, classification):
            withdraw(label.classification)


def withdraw(classification: Classification, *, erase: bool = False) -> None:
    LabelKey.objects.filter(label__classification=classification).delete()
    classification.labels.filter(withdrawn_at=None).update(withdrawn_at=timezone.now())
    if erase:
        classification.labels.update(text="")


def mask(classification: Classification, masker: Masker) -> None:
    """Mask the labels of a round that an earlier release stored, and index them by the words that are left."""
    for label in classification.labels.all():
        if (text := masker.mask(label.text)) != label.text:
            classification.labels.filter(pk=label.pk).update(text=text)
            if label.labelkey_set.all().delete()[0]:
                keys = similarity.keys_of(similarity.wording_of(text))
                LabelKey.objects.bulk_create(LabelKey(label=label, key=key) for key in keys)


def teaching(policy: str) -> QuerySet[Label]:
    """The policy's labels that have not been withdrawn."""
    return Label.objects.filter(policy=policy, withdrawn_at=None)


def as_examples(policy: str) -> Iterator[Json]:
    """Rows that `load_policy --examples` reads. Their `source` tells it to add them to the examples that it has."""
    for text, category in streamed(
        teaching(policy).exclude(category="").order_by("id").values_list("text", "category")
    ):
        yield {"text": text, "category": category, "private": True, "source": "reviewer"}


def precedent_for(classification: Classification) -> Precedent | None:
    """What reviewers decided about this client's same or nearly identical requests. Other clients' stay private."""
    text = _whole_text(classification)
    wording = similarity.wording_of(text)
    keys = similarity.keys_of(wording)
    # Most requests have no precedent, and this costs far less than the ranking below.
    if not keys or not _any_label_with(*keys):
        return None
    # A risk that was raised under `default` holds under every policy.
    sharing = LabelKey.objects.filter(
        key__in=keys,
        label__policy__in=[classification.policy, DEFAULT],
        label__classification__client=classification.client_id,
    )
    # Each kind is ranked by itself, so that no number of approvals can crowd out a raised risk.
    raised = [
        label
        for label in _likeliest(sharing.exclude(label__risk=""))
        if similarity.is_nearly_identical(wording, similarity.wording_of(label.text))
    ]
    content = similarity.content_of(text)
    # Requests that differ only in a number share all their keys, so the very same text is looked for first.
    categorised = sharing.filter(label__policy=classification.policy).exclude(label__category="")
    candidates = chain.from_iterable(map(_likeliest, [categorised.filter(label__text=text), categorised]))
    same = (label for label in candidates if similarity.content_of(label.text) == content)
    fitting = [label for label in same if _has_same_setting(label.classification, classification)]
    # Only the engine can tell a "yes", and for one it follows no label but that with the same history.
    with_same_history = [label for label in fitting if _has_same_history(label.classification, classification)]
    deciding = next(iter(with_same_history or fitting), None)
    if not deciding and not raised:
        return None
    is_exact = any(label.text == text for label in ([deciding] if deciding else raised))
    category = deciding.category if deciding else None
    return Precedent(
        category, Risk.highest(label.risk for label in raised), is_exact, has_same_history=bool(with_same_history)
    )


@compiled
def _any_label_with(*keys: int) -> QuerySet[LabelKey, tuple[int]]:
    return LabelKey.objects.filter(key__in=keys).values_list("id")[:1]


def _likeliest(keys: QuerySet[LabelKey]) -> list[Label]:
    """The labels that share the most of these keys, newest first."""
    ranked = keys.values("label").annotate(shared=Count("id")).order_by("-shared", "-label")[:MOST_COMPARED]
    return list(Label.objects.filter(id__in=[row["label"] for row in ranked]).order_by("-id"))


def _has_same_setting(labelled: Classification, repeat: Classification) -> bool:
    """Whether the same words mean the same in both: "them" depends on the history, and "yes" on the question."""
    if _secrets_in(labelled) != _secrets_in(repeat):
        return False
    if said(pairs_of(labelled), "question") != said(pairs_of(repeat), "question"):
        return False
    if _has_same_history(labelled, repeat):
        return True
    # Words that point into the history are known in English only, so text in another language may always do so.
    return labelled.verdict["explanation"]["is_readable"] and not similarity.points_elsewhere(_whole_text(repeat))


def _has_same_history(labelled: Classification, repeat: Classification) -> bool:
    return bool(as_sent(labelled).context.get("history", []) == as_sent(repeat).context.get("history", []))


def _secrets_in(classification: Classification) -> list[str]:
    """List the words that a label's text does not show, in order."""
    sent = as_sent(classification)
    shown = set(_whole_text(sent).split())
    return [word for word in _joined(sent).split() if word not in shown]


def nearest_of_same_client(classification: Classification) -> list[Example]:
    """The most similar labels, for the LLM's prompt. They are the same client's, since an LLM may repeat them."""
    harmless = teaching(classification.policy).filter(classification__chain_hold="").exclude(category="")
    recent = harmless.filter(classification__client=classification.client_id)
    own = similarity.wording_of(_whole_text(classification))
    scored = [
        (similarity.likeness(own, similarity.wording_of(label.text)), label) for label in recent.order_by("-id")[:500]
    ]
    nearest = sorted(scored, key=lambda pair: -pair[0])[:MOST_IN_A_PROMPT]
    return [Example(label.text, label.category, is_private=True) for score, label in nearest if score]


def _whole_text(classification: Classification) -> str:
    """All that was asked in the exchange, masked. A new round is looked up before its own masking."""
    return str(masked(_joined(classification)))


def _joined(classification: Classification) -> str:
    answers = said(pairs_of(classification), "answer")
    return "\n".join([*classification.context.get("earlier_texts", ()), classification.text, *answers])
