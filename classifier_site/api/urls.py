"""The routes under /api/v1/."""

from csp.decorators import csp_update
from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from classifier_site.api import ambiguity, classifications, prompts, queues, reviews, stopped_sessions, uncompletable

# Swagger UI styles itself inline. The page shows the schema, and no request's text.
allow_swagger = csp_update({"style-src": ["'self'", "'unsafe-inline'"], "img-src": ["'self'", "data:"]})

urlpatterns = [
    path("classifications/", classifications.Collection.as_view()),
    path("classifications/batch/", classifications.Batch.as_view()),
    path("classifications/<uuid:id>/", classifications.One.as_view()),
    path("classifications/<uuid:id>/events/", classifications.Events.as_view()),
    path("classifications/<uuid:id>/answer/", classifications.Answer.as_view()),
    path("classifications/<uuid:id>/escalate/", classifications.Escalate.as_view()),
    path("classifications/<uuid:id>/cancel/", classifications.Cancel.as_view()),
    path("classifications/<uuid:id>/prompt/", prompts.Prompt.as_view()),
    path("classifications/<uuid:id>/report/", prompts.Report.as_view()),
    path("reviews/", reviews.Collection.as_view()),
    path("reviews/<uuid:id>/", reviews.One.as_view()),
    path("reviews/<uuid:id>/decision/", reviews.Decide.as_view()),
    path("reviews/<uuid:id>/stop-session/", stopped_sessions.Stop.as_view()),
    path("stopped-sessions/", stopped_sessions.Collection.as_view()),
    path("stopped-sessions/<uuid:id>/lift/", stopped_sessions.Lift.as_view()),
    path("spot-checks/", reviews.SpotChecks.as_view()),
    path("ambiguity/", ambiguity.Check.as_view()),
    path("queues/<str:name>/pull/", queues.Pull.as_view()),
    path("queues/<str:name>/ack/", queues.Ack.as_view()),
    path("uncompletable-tasks/", uncompletable.Collection.as_view()),
    path("uncompletable-tasks/<uuid:id>/", uncompletable.One.as_view()),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("docs/", allow_swagger(SpectacularSwaggerSplitView.as_view(url_name="schema"))),
]
