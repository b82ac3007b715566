"""The least that a gate on Django REST framework could do: three inserts in one transaction, on Sluice's database
settings, with no key, middleware, verdict or audit. `serving` measures against it."""

import os
import sys

import django
from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection, models, transaction
from django.urls import path

os.environ["SLUICE_PROCESS"] = "web" if __name__ != "__main__" else ""
from classifier_site.settings import DATABASES, WEB_WORKERS

settings.configure(
    DATABASES=DATABASES,
    ROOT_URLCONF=__name__,
    ALLOWED_HOSTS=["127.0.0.1"],
    SECRET_KEY="unused",
    REST_FRAMEWORK={"DEFAULT_AUTHENTICATION_CLASSES": [], "UNAUTHENTICATED_USER": None},
)
django.setup()

from rest_framework.decorators import api_view  # noqa: E402
from rest_framework.response import Response  # noqa: E402


class Row(models.Model):
    id = models.BigAutoField(primary_key=True)
    body = models.JSONField()

    class Meta:
        app_label = "bare"

    def __str__(self):
        return str(self.id)


@api_view(["POST"])
def submit(request):
    with transaction.atomic():
        rows = [Row.objects.create(body=request.data) for _ in range(3)]
    return Response({"id": rows[0].id}, 201)


urlpatterns = [path("api/v1/classifications/", submit)]
application = WSGIMiddleware(get_wsgi_application())

if __name__ == "__main__":
    with connection.schema_editor() as editor:
        editor.create_model(Row)
    connection.close()
    options = ["--port", sys.argv[1], "--workers", str(WEB_WORKERS), "--timeout-keep-alive", "75"]
    quiet = ["--log-level", "warning", "--lifespan", "off"]
    os.execv(sys.executable, [sys.executable, "-m", "uvicorn", *options, *quiet, "benchmarks.bare:application"])
