"""The routes under /api/v1/."""

from csp.decorators import csp_update
from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from classifier_site.api import ambiguity, classifications, prompts, queues, reviews, stopped_sessions, uncompletable

# Swagger UI styles itself inline. The page shows the schema, and no request's text.
allow_swagger = csp_update({"style-src": ["'self'", "'unsafe-inline'"], "img-src": ["'self'", "data:"]})

urlpatterns = [
    path("classifications/", classifications.ClassificationListView.as_view()),
    path("classifications/batch/", classifications.BatchView.as_view()),
    path("classifications/<uuid:id>/", classifications.ClassificationDetailView.as_view()),
    path("classifications/<uuid:id>/events/", classifications.EventListView.as_view()),
    path("classifications/<uuid:id>/answer/", classifications.AnswerView.as_view()),
    path("classifications/<uuid:id>/escalate/", classifications.EscalateView.as_view()),
    path("classifications/<uuid:id>/cancel/", classifications.CancelView.as_view()),
    path("classifications/<uuid:id>/prompt/", prompts.PromptView.as_view()),
    path("classifications/<uuid:id>/report/", prompts.ReportView.as_view()),
    path("reviews/", reviews.ReviewListView.as_view()),
    path("reviews/<uuid:id>/", reviews.ReviewDetailView.as_view()),
    path("reviews/<uuid:id>/decision/", reviews.DecisionView.as_view()),
    path("reviews/<uuid:id>/stop-session/", stopped_sessions.StopSessionView.as_view()),
    path("stopped-sessions/", stopped_sessions.StopListView.as_view()),
    path("stopped-sessions/<uuid:id>/lift/", stopped_sessions.LiftStopView.as_view()),
    path("spot-checks/", reviews.SpotCheckListView.as_view()),
    path("ambiguity/", ambiguity.AmbiguityView.as_view()),
    path("queues/<str:name>/pull/", queues.PullView.as_view()),
    path("queues/<str:name>/ack/", queues.AckView.as_view()),
    path("uncompletable-tasks/", uncompletable.UncompletableTaskCreateView.as_view()),
    path("uncompletable-tasks/<uuid:id>/", uncompletable.UncompletableTaskDetailView.as_view()),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("docs/", allow_swagger(SpectacularSwaggerSplitView.as_view(url_name="schema"))),
]
