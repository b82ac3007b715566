"""Standing approvals: for a while, a client may repeat the very tool call that a reviewer approved."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from classification import actions
from classification.audit import trail
from classification.common.compiled_sql import compiled
from classification.engine.terms import Json, Reason, Risk, State
from classification.engine.verdict import Verdict
from classification.models import Classification, DecidedBy
from classification.rounds.events import Kind
from classification.rounds.outcomes import Outcome
from review.accounts import people, teams
from review.deciding import two_approvals
from review.models import Decision, StandingApproval, StandingUse

MOST_MINUTES = 24 * 60
LIMITS = (
    "Only the approval of a held tool call can stand, and not for a critical risk, a `min_risk` that holds, "
    "a later round, a call that was not read in full, where two must approve, or another team's call."
)


def could_cover(classification: Classification) -> bool:
    """Whether a standing approval may cover this call.

    Each repeat is checked as well as the approved call, since the policy may have changed in between.
    """
    if not classification.is_call or classification.reason not in (Reason.HIGH_RISK_LEVEL, Reason.HOUSE_RULE):
        return False
    is_critical = classification.risk == Risk.CRITICAL or classification.chain_hold == Risk.CRITICAL.hold_priority
    caller_wants_a_person = classification.min_risk and Risk(classification.min_risk).hold_priority
    was_not_read = classification.failure_code or any(error for _, error in _rules(classification))
    if is_critical or caller_wants_a_person or was_not_read or classification.previous_id:
        return False
    return two_approvals.needed(classification) == 1


def in_force() -> QuerySet[StandingApproval]:
    """The standing approvals that apply now.

    One ends when it expires or is revoked, when the approved call changes, or at a warning about a repeat.
    """
    # Adding 0 keeps SQLite from choosing the client's index over the hash's, and reading all of the client's rounds.
    same_call = Classification.objects.alias(sender=F("client") + 0).filter(
        sender=OuterRef("classification__client"), input_hash=OuterRef("classification__input_hash")
    )
    warned = same_call.filter(
        exchange__events__kind=Kind.WARNED, exchange__events__at__gt=OuterRef("decision__created_at")
    )
    return StandingApproval.objects.filter(
        ~Exists(warned),
        expires_at__gt=timezone.now(),
        revoked_at=None,
        classification__revision=F("decision__revision") + 1,
        classification__erased_at=None,
    )


def give_or_revoke(decision: Decision, *, minutes: int | None, actor: str) -> None:
    """After a decision, create the standing approval that it asks for. A denial revokes those for the same call."""
    call = decision.classification
    if call.is_call and decision.action == Decision.Action.DENY:
        revoke_for(call, actor=actor)
    elif minutes:
        expires_at = decision.created_at + timedelta(minutes=minutes)
        _audit(
            StandingApproval.objects.create(decision=decision, classification=call, expires_at=expires_at),
            "given",
            actor,
        )


def minutes_given(decision: Decision) -> int | None:
    """For how long a decision was made to stand, if at all."""
    standing = StandingApproval.objects.filter(decision=decision).first()
    return round((standing.expires_at - decision.created_at) / timedelta(minutes=1)) if standing else None


def use(classification: Classification, verdict: Verdict) -> Outcome | None:
    """Approve a new call that would be held, if a standing approval covers it. Gives the outcome, or None.

    Call this in the transaction that stores the call.
    """
    if not classification.is_call or not _unexpired_for(classification):
        return None
    for standing in _for_the_same_call(classification).select_related("classification", "decision__reviewer"):
        actions.apply_verdict(classification, verdict)
        # The update loses to a revocation that has come since the row was read.
        unrevoked = StandingApproval.objects.filter(pk=standing.pk, revoked_at=None)
        if _covers(standing, classification) and unrevoked.update(uses=F("uses") + 1):
            StandingUse.objects.create(
                classification_id=classification.id,
                approval=standing,
                reviewer=standing.decision.reviewer,
                reviewer_name=standing.decision.reviewer_name,
            )
            return Outcome.of(
                classification,
                state=State.CLASSIFIED,
                decided_by=DecidedBy.REVIEWER,
                reviewer=standing.decision.reviewer_name,
                note=f"By the standing approval given on {standing.classification_id}.",
            )
    return None


@transaction.atomic
def revoke(chosen: QuerySet[StandingApproval], *, actor: str) -> None:
    for standing in chosen.select_related("classification__client"):
        if StandingApproval.objects.filter(pk=standing.pk, revoked_at=None).update(revoked_at=timezone.now()):
            _audit(standing, "revoked", actor)


def revoke_for(call: Classification, *, actor: str) -> None:
    """End every standing approval of this call, whoever gave it, so that the next repeat is held."""
    revoke(_for_the_same_call(call), actor=actor)


def behind(call: Classification) -> StandingApproval | None:
    """The standing approval that was given on this call, or under which it went ahead."""
    used = StandingUse.objects.filter(classification=call).values("approval")
    found = StandingApproval.objects.filter(Q(classification=call) | Q(pk__in=used)).select_related("decision")
    return found.annotate(is_in_force=Exists(in_force().filter(pk=OuterRef("pk")))).last()


def _for_the_same_call(call: Classification) -> QuerySet[StandingApproval]:
    return in_force().filter(pk__in=_unexpired_for(call))


def _unexpired_for(call: Classification) -> list[int]:
    """The ids of the client's unexpired approvals for the same tool, masked arguments and place to run."""
    return [id for (id,) in _unexpired(call.client_id, call.input_hash, timezone.now())]


@compiled
def _unexpired(client_id: int, input_hash: str, now: datetime) -> QuerySet[StandingApproval, tuple[int]]:
    # A subquery and not a join, so that the database starts from the few approvals and not from the many rounds.
    given_on = Classification.objects.filter(pk=OuterRef("classification"), client=client_id, input_hash=input_hash)
    return StandingApproval.objects.filter(Exists(given_on), expires_at__gt=now).values_list("id")


def _covers(standing: StandingApproval, repeat: Classification) -> bool:
    """Whether an approval covers a repeat: it is held for the same reasons, and that reviewer could approve it."""
    original, reviewer = standing.classification, standing.decision.reviewer
    return (
        could_cover(repeat)
        and repeat.secrets_hash == original.secrets_hash
        and (repeat.policy, repeat.named_team, _rules(repeat))
        == (original.policy, original.named_team, _rules(original))
        # The same command does something else once the session has rewritten its script, or chosen another cluster.
        and _held_for(repeat) == _held_for(original)
        and repeat.client_environment == original.client_environment
        and reviewer is not None
        and reviewer.has_perm(people.DECIDE)
        and teams.is_their_own(repeat, reviewer)
        and not people.is_among(reviewer, [repeat.requester])
    )


def _held_for(call: Classification) -> list[Json]:
    """The operations that may be what holds a call. A house rule can stop one of any risk."""
    return list(call.verdict["operations"]) if call.reason == Reason.HOUSE_RULE else call.risky_operations


def _rules(classification: Classification) -> set[tuple[str, str | None]]:
    """The name and any error of each house rule that matched the request."""
    return {(rule["name"], rule["error"]) for rule in classification.verdict["explanation"]["house_rules"]}


def _audit(standing: StandingApproval, change: str, actor: str) -> None:
    trail.write(
        trail.Event.STANDING_APPROVAL_CHANGED,
        actor=actor,
        about=standing.classification,
        change=change,
        client=standing.classification.client.name,
        expires_at=standing.expires_at,
    )
