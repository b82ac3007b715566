"""What the Dockerfile, compose.yaml and the systemd unit repeat from the code must still agree with it."""

import re
import tomllib

import yaml

from classification.engine.model import encoder, expert
from classifier_site.management.commands import serve
from classifier_site.serving.supervisor import STOP_WITHIN_SECONDS
from tests.support.server import ROOT

SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]


def test_the_image_downloads_the_files_that_the_weights_were_trained_on():
    dockerfile = (ROOT / "Dockerfile").read_text()
    assert re.findall(r"hf download (\S+) (\S+) (\S+) \\\s+--revision (\w+)", dockerfile) == [
        (model.REPOSITORY, model.MODEL_FILE, encoder.TOKENIZER_FILE, model.REVISION) for model in (encoder, expert)
    ]


def test_the_image_is_built_from_all_that_the_wheel_needs_and_nothing_else():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    patterns = (ROOT / ".dockerignore").read_text().splitlines()
    let_in = {pattern[1:] for pattern in patterns if pattern.startswith("!")}
    assert "*" in patterns
    assert let_in == {"README.md", "pyproject.toml", "requirements.txt", *wheel["packages"], *wheel["force-include"]}


def test_compose_runs_each_half_of_serve():
    parser = serve.Command().create_parser("sluice", "serve")
    for half in ("web", "workers"):
        command, *arguments = SERVICES[half]["command"]
        assert (command, parser.parse_args(arguments).only) == ("serve", half)


def test_compose_and_systemd_wait_for_serve_to_finish_its_work():
    periods = [SERVICES[half]["stop_grace_period"].removesuffix("s") for half in ("web", "workers")]
    (timeout,) = re.findall(r"^TimeoutStopSec=(\d+)$", (ROOT / "deploy/sluice.service").read_text(), re.MULTILINE)
    assert min(map(int, [*periods, timeout])) > STOP_WITHIN_SECONDS
