from django.contrib.auth.views import LogoutView
from django.urls import path

from review.views import access, account, insights, item, lists, policies, provider, queries, standing

app_name = "review"

urlpatterns = [
    path("", lists.queue, name="queue"),
    path("bulk/", lists.bulk, name="bulk"),
    path("next/", item.next_item, name="next"),
    path("requests/<uuid:id>/", item.request_page, name="request"),
    path("requests/<uuid:id>/skip/", item.skip, name="skip"),
    path("requests/<uuid:id>/renew/", item.renew, name="renew"),
    path("spot-checks/", lists.spot_check_list, name="spot-checks"),
    path("history/", lists.history, name="history"),
    path("standing/", standing.standing_list, name="standing"),
    path("standing/<int:id>/revoke/", standing.revoke, name="revoke-standing"),
    path("insights/", insights.insights, name="insights"),
    path("queries/", queries.queries, name="queries"),
    path("queries/drafts/<uuid:id>/", queries.draft, name="draft"),
    path("queries/<int:id>/remove/", queries.forget, name="forget-query"),
    path("policies/", policies.policies, name="policies"),
    path("policies/labels/", policies.export_labels, name="labels"),
    path("policies/<int:id>/", policies.preview, name="policy-preview"),
    path("policies/<int:id>/activate/", policies.activate, name="policy-activate"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:id>/revoke/", account.revoke_token, name="revoke-token"),
    path("account/keys/", account.create_key, name="create-key"),
    path("account/keys/<int:id>/revoke/", account.revoke_key, name="revoke-key"),
    path("sign-in/", access.SignIn.as_view(), name="sign-in"),
    path("sign-in/provider/", provider.start, name="provider-start"),
    path("sign-in/provider/done/", provider.finish, name="provider-finish"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", account.ChangePassword.as_view(), name="password"),
]
