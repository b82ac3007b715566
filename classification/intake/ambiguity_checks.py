"""Running the ambiguity gate for a client, and keeping the record of it."""

from dataclasses import asdict
from typing import Annotated

from django.db import transaction
from pydantic import Field

from classification.audit import trail
from classification.audit.entries import sha256
from classification.clients.bindings import engine_for_client
from classification.common.errors import Refusal
from classification.engine.admission import Body, FilledText, History, Name, turns
from classification.engine.gate.targets import Target
from classification.engine.policy.definition import PolicyError
from classification.engine.verdict import Request
from classification.models import AmbiguityCheck, Client
from classification.privacy.masking import Masker
from classification.privacy.quotes import with_quotes_masked, without_quotes

Sentence = Annotated[str, Field(max_length=1000)]


class AdHocTarget(Body):
    name: Annotated[str, Field(max_length=200, pattern=r"^\S")]
    description: Sentence = ""
    examples: list[Sentence] = []


class AmbiguityQuestion(Body):
    message: FilledText
    history: History = []
    policy: Name | None = None
    routing_targets: Annotated[list[AdHocTarget | Name], Field(max_length=50)] = []
    confidence_threshold: Annotated[float, Field(ge=0, le=1)] = 0.85


def run_check(question: AmbiguityQuestion, *, client: Client) -> AmbiguityCheck:
    """Judge the message as it was sent, and store the check with its secrets masked."""
    targets = [
        target if isinstance(target, str) else Target(target.name, target.description, tuple(target.examples))
        for target in question.routing_targets
    ]
    request = Request(question.message, history=turns(question.history), client_environment=client.environment)
    try:
        ambiguity, violations = engine_for_client(client, question.policy).check_ambiguity(
            request, targets=targets, threshold=question.confidence_threshold
        )
    except PolicyError as error:
        raise Refusal("INVALID_TARGETS", f"routing_targets: {error}", field="routing_targets") from None
    masker = Masker(question.model_dump(mode="json"))
    with transaction.atomic():
        stored = AmbiguityCheck.objects.create(
            client=client,
            input=masker.masked,
            input_hash=sha256(masker.masked["message"]),
            output=with_quotes_masked(asdict(ambiguity), masker),
            violations=violations,
            action="clarify" if ambiguity.is_ambiguous else "route",
        )
        trail.write(
            trail.Event.AMBIGUITY_CHECK,
            actor=client.actor,
            check_id=stored.id,
            input_hash=stored.input_hash,
            output=without_quotes(stored.output),
            violations=violations,
            action=stored.action,
        )
    return stored
