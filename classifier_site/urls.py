"""The top-level routes."""

from django.urls import include, path, re_path
from django.views.generic import RedirectView

from classifier_site.admin import site
from classifier_site.monitoring import health, metrics
from review.notices.slack import buttons
from review.views import access

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="review:queue")),
    re_path(r"^healthz/?$", health.healthz),
    re_path(r"^metrics/?$", metrics.MetricsView.as_view()),
    path("api/v1/", include("classifier_site.api.urls")),
    path("review/", include("review.urls")),
    path("slack/actions/", buttons.actions),
    path("admin/login/", access.AdminSignIn.as_view()),
    path("admin/", site.urls),
]

handler400 = "classifier_site.api.errors.bad_request"
handler404 = "classifier_site.api.errors.not_found"
handler500 = "classifier_site.api.errors.server_error"
