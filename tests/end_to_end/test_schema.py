"""The OpenAPI file is a promise to callers. FUZZ_EXAMPLES sets how hard the server is tried against it."""

import os
import subprocess
import sys

import httpx
import jsonschema
import pytest
import yaml

from tests.support.clients import cautious_policy
from tests.support.requests import CRITICAL, FOREIGN, ROUTINE, VAGUE
from tests.support.server import ROOT

SCHEMA = ROOT / "docs/openapi.yaml"
RELEASED_SCHEMA = ROOT / "tests/releases/1.0.0-programs/openapi.yaml"
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_the_committed_schema_is_the_one_served(running):
    served = yaml.safe_load(httpx.get(f"{running.url}/api/v1/schema/").text)
    assert served == yaml.safe_load(SCHEMA.read_text()), "Run: make schema"


@pytest.mark.parametrize("schema", [SCHEMA, RELEASED_SCHEMA], ids=["today", "1.0.0"])
def test_generated_requests_get_no_error_and_no_reply_outside_the_schema(schema, running, tmp_path):
    api = running.api("fuzzer", "--scope", "submit", "--scope", "consume", "--per-minute", "1000000")
    command = [sys.executable, "-m", "schemathesis.cli", "run", schema, "--url", running.url, "--checks", CHECKS]
    command += ["--header", f"Authorization: {api.headers['Authorization']}", "--suppress-health-check", "all"]
    # Longer than any `?wait=` that it may generate.
    command += ["--request-timeout", "45"]
    if examples := os.environ.get("FUZZ_EXAMPLES"):
        command += ["--max-examples", examples]
    else:
        command += ["--max-examples", "15", "--seed", "1", "--phases", "fuzzing"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert api.get("classifications/").json()["results"]


@pytest.mark.parametrize("text", [ROUTINE, CRITICAL, VAGUE, FOREIGN, " "])
def test_each_kind_of_result_fits_the_schema_of_release_1_0_0(api, text):
    components = yaml.safe_load(RELEASED_SCHEMA.read_text())["components"]
    for policy in ("default", cautious_policy()):
        jsonschema.validate(
            api.submit(text, policy=policy), {"$ref": "#/components/schemas/Result", "components": components}
        )


def test_no_component_is_only_another_name_for_another():
    """Generators make two models of one name from such a pair, and then leave out the replies that use them."""
    components = yaml.safe_load(SCHEMA.read_text())["components"]["schemas"]
    assert [name for name, schema in components.items() if "$ref" in schema or schema["title"] != name] == []
