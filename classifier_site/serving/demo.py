"""Filling a demo's data folder through the real pipeline."""

from pathlib import Path

import yaml

from classification.models import Classification, Client
from classifier_site.submitting import submit


def submit_demo_requests() -> int:
    if Classification.objects.exists():
        return 0
    by_client = yaml.safe_load(Path(__file__).with_name("demo.yaml").read_bytes())
    for name, requests in by_client.items():
        client, _ = Client.objects.get_or_create(name=name)
        for request in requests:
            submit(request, client=client)
    return Classification.objects.count()
