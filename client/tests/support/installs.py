"""The client as a user gets it, and the programs from npm. The benchmark uses this too."""

import subprocess
import sys
import venv

from tests.support.server import ROOT

CLIENT = ROOT / "client"
NPM_PROGRAMS = CLIENT / "tests/node_modules/.bin"


def install_alone(folder, requirement):
    """Gives the `bin` of a new environment. With no index to fetch from, any dependency would fail the install."""
    venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--no-index", requirement], check=True)
    return folder / "bin"


def install_from_wheel(folder):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=CLIENT, check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    return install_alone(folder / "an environment", wheel)
