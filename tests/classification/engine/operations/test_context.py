import pytest

from tests.classification.engine.operations.reading import rules, shell

INTERACTIVE = {"starts an interactive session"}


@pytest.mark.parametrize(
    ("cwd", "command", "is_held"),
    [
        ("/home/kim/Documents", "rm taxes.pdf", True),
        ("/home/kim/Documents", "rm -rf build", True),
        ("/home/kim/shop/src", "rm ../old.py", False),
        ("/home/kim/shop/src", "rm ../../old.py", True),
        ("src", "rm ../old.py", False),
        (None, "rm old.py", False),
    ],
)
def test_paths_start_at_the_working_folder_and_are_judged_against_the_root(cwd, command, is_held):
    assert bool(rules(shell(command, cwd=cwd, root="/home/kim/shop"))) is is_held


@pytest.mark.parametrize(
    "command",
    [
        *("bash", "zsh -il", "cd src && exec sh", "bash -lc bash", "sudo -i", "su kim", "pwsh -NoLogo", "python3"),
        *("python -i a.py", "node", "ssh box", "psql shop", "sqlite3 shop.db", "docker exec -it web sh"),
        *("docker run -it ubuntu", "bin/rails console", "python manage.py shell", "tmux"),
    ],
)
def test_an_interactive_shell_is_held_only_under_codex(command):
    assert rules(shell(command, agent="codex")) == INTERACTIVE
    assert rules(shell(command, agent="claude-code")) == set()


@pytest.mark.parametrize(
    "command",
    [
        *("bash -lc ls", "bash go.sh", "echo ls | bash", "bash --version", "python3 - <<END\nprint(1)\nEND"),
        *("node --test", "ssh box uptime", "ssh -T git@github.com", "ssh box bash <<END\nls\nEND", "psql -l"),
        *("psql -c 'SELECT 1'", "sqlite3 shop.db .tables", "docker run -dit ubuntu bash", "docker run hello-world"),
        *("python manage.py shell -c 'print(1)'", "which bash", "sudo -v", "tmux ls", "tmux new -d -s web"),
    ],
)
def test_a_program_that_is_given_its_orders_is_not_interactive(command):
    assert rules(shell(command, agent="codex")) == set()


@pytest.mark.parametrize(
    "command",
    [
        "ssh deploy@prod-web-1",
        "psql -h db.prod.internal shop",
        "redis-cli -h cache.prod.internal",
        "kubectl exec -it cart -n production -- sh",
        "kubectx prod-eu && kubectl exec -it cart -- sh",
        "RAILS_ENV=production rails console",
        "heroku run bash -a shop-prod",
    ],
)
def test_an_interactive_session_on_production_is_held_for_any_agent(command):
    assert rules(shell(command)) >= INTERACTIVE
