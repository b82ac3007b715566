"""The console's routes, under /review/."""

from django.contrib.auth.views import LogoutView
from django.urls import path

from review.views import (
    access,
    account,
    insights,
    lists,
    own_requests,
    policy_pages,
    provider_sign_in,
    query_pages,
    request_pages,
    rule_pages,
    session_pages,
    standing_pages,
)

app_name = "review"

urlpatterns = [
    path("", lists.queue, name="queue"),
    path("bulk/", lists.bulk, name="bulk"),
    path("next/", request_pages.next_item, name="next"),
    path("requests/<uuid:id>/", request_pages.request_page, name="request"),
    path("requests/<uuid:id>/skip/", request_pages.skip, name="skip"),
    path("requests/<uuid:id>/renew/", request_pages.renew, name="renew"),
    path("requests/<uuid:id>/leave/", request_pages.leave, name="leave"),
    path("requests/<uuid:id>/session/", session_pages.session_page, name="session"),
    path("requests/<uuid:id>/stop-session/", session_pages.stop, name="stop-session"),
    path("stopped/", session_pages.stopped_list, name="stopped"),
    path("stopped/<uuid:id>/lift/", session_pages.lift, name="lift-stop"),
    path("mine/", own_requests.to_confirm, name="to-confirm"),
    path("mine/<uuid:id>/", own_requests.own_request, name="own-request"),
    path("spot-checks/", lists.spot_check_list, name="spot-checks"),
    path("history/", lists.history, name="history"),
    path("standing/", standing_pages.standing_list, name="standing"),
    path("standing/<int:id>/revoke/", standing_pages.revoke, name="revoke-standing"),
    path("insights/", insights.insights, name="insights"),
    path("queries/", query_pages.queries, name="queries"),
    path("queries/drafts/<uuid:id>/", query_pages.draft, name="draft"),
    path("queries/<int:id>/remove/", query_pages.delete_saved, name="forget-query"),
    path("policies/", policy_pages.policies, name="policies"),
    path("policies/labels/", policy_pages.export_labels, name="labels"),
    path("policies/<int:id>/", policy_pages.preview, name="policy-preview"),
    path("policies/new-rule/", rule_pages.new_rule, name="new-rule"),
    path("policies/<int:id>/download/", policy_pages.download_version, name="policy-download"),
    path("policies/<int:id>/activate/", policy_pages.activate, name="policy-activate"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:id>/revoke/", account.revoke_token, name="revoke-token"),
    path("account/keys/", account.create_key, name="create-key"),
    path("account/keys/<int:id>/revoke/", account.revoke_key, name="revoke-key"),
    path("sign-in/", access.SignIn.as_view(), name="sign-in"),
    path("sign-in/provider/", provider_sign_in.start, name="provider-start"),
    path("sign-in/provider/done/", provider_sign_in.finish, name="provider-finish"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", account.ChangePassword.as_view(), name="password"),
]
