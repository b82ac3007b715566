"""Retention for one machine's own files. `serve` does it, because a background duty runs on only one machine."""

import logging
import threading
import time
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import FileLock

from classification.audit import log_files
from classification.policies import active_policies

logger = logging.getLogger(__name__)

EVERY_SECONDS = 3600
KEEP_UNUSED_MODELS = timedelta(days=3)


def start() -> None:
    threading.Thread(target=_keep_tidying, name="tidying", daemon=True).start()


def tidy() -> None:
    """Compress or delete old log files, and delete the cached models that no active policy uses."""
    now = timezone.now()
    # A machine may run the web half and the workers' half side by side.
    with FileLock(settings.HOME / "tidying.lock"):
        if settings.LOG_FOLDER:
            log_files.tidy(settings.LOG_FOLDER, today=now.date())
        active_policies.prune_cache(unused_since=now - KEEP_UNUSED_MODELS)


def _keep_tidying() -> None:
    while True:
        try:
            tidy()
        except Exception:
            logger.exception("Could not tidy this machine's logs and cached models.")
        active_policies.free_models()
        connection.close()
        time.sleep(EVERY_SECONDS)
