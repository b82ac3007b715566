"""An agent that works only on what Sluice lets through. Any error, and any timeout, stops it.

SLUICE_URL=http://127.0.0.1:8000 SLUICE_KEY=... python examples/gated_agent.py "Add tests for the date parser"
"""

import os
import sys

from sluice_client import Sluice, SluiceError

task = sys.argv[1]
try:
    result = Sluice().require(task, wait=float(os.environ.get("PATIENCE_SECONDS", 900)))
except SluiceError as error:
    sys.exit(f"Stopped: {error}")
print(f"Working on it as {result.outcome.primary_category}: {task}")
