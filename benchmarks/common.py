"""What the benchmarks share. Run each from the project's root as `python -m benchmarks.NAME`."""

import argparse
import atexit
import os
import shutil
import statistics
import tempfile
from pathlib import Path


def arguments(description, *, data=True, **options):
    parser = argparse.ArgumentParser(description=description)
    if data:
        parser.add_argument("data", type=Path, help="The folder with the evaluation files.")
    for name, default in options.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default)
    return parser.parse_args()


def scratch_folder():
    folder = Path(tempfile.mkdtemp(prefix="sluice-benchmark-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def start_django(home=None, database_url="", *, expert=False):
    """In a data folder and database of the benchmark's own."""
    import django

    os.environ |= {
        "DJANGO_SETTINGS_MODULE": "classifier_site.settings",
        "SLUICE_HOME": str(home or scratch_folder()),
        "DATABASE_URL": database_url,
    }
    if not expert:
        os.environ["SLUICE_EXPERT"] = "off"
    django.setup()
    from classification.policies import model_files
    from classifier_site.setup import prepare

    prepare()
    model_files.download_encoder()


def shown(share):
    return f"{share['value']:.1%} ({share['low']:.0%}-{share['high']:.0%}; {share['count']} of {share['of']})"


def percentile(values, point):
    return statistics.quantiles(values, n=100, method="inclusive")[point - 1]
