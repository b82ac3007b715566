"""The repository and branch, read from real checkouts."""

import subprocess

import pytest

from sluice_client.describing import git_context


@pytest.fixture
def git(tmp_path):
    def git(words):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *words.split()]
        subprocess.run(command, cwd=tmp_path / "shop", check=True, capture_output=True)

    (tmp_path / "shop/src").mkdir(parents=True)
    git("init --initial-branch fix/tax")
    return git


@pytest.mark.parametrize(
    "address",
    [
        "https://kim:to/ken@git.example.com/acme/shop.git",
        "https://token@git.example.com:8443/acme/shop/?key=1",
        "ssh://git@git.example.com:22/acme/shop.git",
        "git@git.example.com:acme/shop.git",
    ],
)
def test_a_repository_has_one_name_and_no_credentials(git, tmp_path, address):
    git("remote add fork https://git.example.com/kim/shop")
    git(f"remote add origin {address}")
    assert git_context(str(tmp_path / "shop/src")) == {"repository": "git.example.com/acme/shop", "branch": "fix/tax"}


def test_a_worktree_has_its_own_branch_and_a_detached_head_has_none(git, tmp_path):
    git("remote add upstream https://git.example.com/acme/shop")
    git("commit --allow-empty --message first")
    git("worktree add -b next ../next")
    git("checkout --detach")
    assert git_context(str(tmp_path / "next")) == {"repository": "git.example.com/acme/shop", "branch": "next"}
    assert git_context(str(tmp_path / "shop")) == {"repository": "git.example.com/acme/shop"}
    assert git_context(str(tmp_path / "missing")) == {}
