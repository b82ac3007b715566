"""The page that lists the standing approvals in force, and revoking one."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from review.accounts import people, teams
from review.deciding import standing_approvals
from review.models import StandingApproval
from review.views.access import ConsoleRequest, needs


@needs(people.READ)
def standing_list(request: ConsoleRequest) -> HttpResponse:
    listed = teams.readable(standing_approvals.in_force(), request.user).select_related(
        "classification__client", "decision"
    )
    listed = listed.defer("classification__verdict", "classification__tool_call").order_by("expires_at")
    return render(request, "review/standing.html", {"listed": listed})


@require_POST
@needs(people.DECIDE)
def revoke(request: ConsoleRequest, id: int) -> HttpResponse:
    """End a call's standing approvals. Any reviewer who can see one may do so, since that lets nothing through."""
    chosen = get_object_or_404(teams.readable(StandingApproval.objects.all(), request.user), id=id)
    standing_approvals.revoke_for(chosen.classification, actor=people.actor_of(request.user))
    messages.success(request, "Revoked. That call will be held again.")
    return redirect("review:standing")
