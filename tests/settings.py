"""The real settings, in a data folder that lasts for one run. Fitted models still come from the user's cache."""

import atexit
import os
import shutil
import tempfile

MODEL_FILES = ("SLUICE_CACHE", "SLUICE_ENCODER", "SLUICE_TRAINED")
for name in [name for name in os.environ if name.startswith("SLUICE_") and name not in MODEL_FILES]:
    del os.environ[name]
os.environ["SLUICE_HOME"] = tempfile.mkdtemp(prefix="sluice-tests-")
# The expert has tests of its own, which switch it on.
os.environ["SLUICE_EXPERT"] = "off"
# No verdict in a test may depend on the machine's speed. The test of F07 sets its own limit.
os.environ["SLUICE_CPU_LIMIT_MS"] = "10000"
atexit.register(shutil.rmtree, os.environ["SLUICE_HOME"], ignore_errors=True)

from classifier_site.settings import *  # noqa: E402, F403
from classifier_site.settings import DATABASES, HOME  # noqa: E402

if not os.environ.get("DATABASE_URL"):
    # On disk, because tests of races use several connections.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
