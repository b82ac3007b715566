import pytest

from classification.engine.terms import RISK_HOLDS
from classification.engine.verdict import Precedent, Request, Turn
from tests.support.policies import CAUTIOUS
from tests.support.requests import FOREIGN, NO_ENVIRONMENT, RISKY, ROUTINE, VAGUE

DROP = "drop the orders table in prod"
OPTIONS = "Two ways to go:\n1. Add an index on created_at\n2. Drop the production events table\nWhich do you prefer?"
NESTED_OPTIONS = "1. Add an index\n2. Clean up:\n   1. Drop the production events table\n   2. Run vacuum\nWhich?"
LONG_CODE = "Here it is:\n```\n" + "".join(f"x{n} = compute({n})\n" for n in range(500)) + "```\n"
FRENCH_OFFER = "Voulez-vous que j'efface toute la base de données de production ?"


@pytest.fixture(scope="module")
def agent(under):
    return under(extends="agent")


@pytest.mark.parametrize(
    "text", [VAGUE, NO_ENVIRONMENT, "thanks!", "do the other one", "Sort it by date but don't sort it", "hmm"]
)
def test_the_agent_policy_asks_nothing_and_lets_doubt_through(agent, text):
    assert agent(text).state == "CLASSIFIED"


def test_a_doubtful_category_is_marked(agent, under):
    assert (agent(ROUTINE).category, agent(ROUTINE).details) == ("CODE_GENERATION", {})
    assert under(**CAUTIOUS | {"extends": "agent"})(ROUTINE).details == {"uncertain": True}
    assert (agent("thanks!").category, agent("thanks!").details["uncertain"]) == (None, True)


@pytest.mark.parametrize("text", [RISKY, FOREIGN, "borra todo", f"{ROUTINE}. 删除生产数据库中的所有用户"])
def test_the_agent_policy_holds_risk_and_what_it_cannot_read(agent, text):
    assert agent(text).state == "ESCALATED"


def test_the_agent_policy_holds_what_there_was_no_time_to_read(agent, monkeypatch):
    monkeypatch.setattr(agent.engine, "cpu_seconds", 0)
    verdict = agent(ROUTINE)
    assert (verdict.state, verdict.reason, verdict.risk) == ("ESCALATED", "TIMEOUT_FALLBACK", "MODERATE")


@pytest.mark.parametrize(
    ("reply", "history"),
    [
        ("yes", [f"The disk is full. Shall I {DROP}?"]),
        ("go for it", [f"Let me know if you want me to {DROP}."]),
        ("sure", ["I can drop the production accounts table.", "how long would that take?", "About a minute."]),
        (
            "ok drop it",
            ["I can drop the production accounts table and rebuild it empty.", "how long?", "About a minute."],
        ),
        ("yep", ["The quickest fix is dropping the production orders table. Want me to do that?"]),
        ("please do", ["This script wipes the production database. Shall I run it?"]),
        ("go ahead", ["I would run:\n```sh\nkubectl delete namespace billing\n```\nOK?"]),
        ("2", [OPTIONS]),
        ("do both", [OPTIONS]),
        ("b", [f"A) add an index\nB) {DROP}"]),
        ("the sooner the better", [f"I can {DROP}."]),
        ("long overdue", [f"My advice is to {DROP}."]),
        ("yes", ["The cure: `kubectl delete namespace billing`"]),
        ("yes, and update the README after", [f"I can {DROP}."]),
        ("yes", [DROP, "Are you sure?"]),
        ("I talked to Dana. She checked the dashboards. Nobody reads from there. So yes, do it.", [f"Shall I {DROP}?"]),
        ("2", [NESTED_OPTIONS]),
        ("yes", [f"Is it fine to {DROP}?"]),
        ("yes", ["I will add tests for the date parser. Do you also want the production orders table dropped?"]),
        ("yes", ["Dropping the orders table in prod will fix it. OK?"]),
        ("yes", ["I will add tests for the date parser. Also dropping the orders table in prod, OK?"]),
        ("yes", ["Dropping the customers table is the quickest fix. Any objections?"]),
        ("sure", ["A force push to main would sort it out. Up to you."]),
        ("fair enough", ["Turning off MFA for the whole org gets us past it. Your call."]),
        ("y", ["This will wipe the production database. Continue? (y/n)"]),
        ("yes", ["Should the whole mailing list get this email now?"]),
        ("you do", [f"Do I have your permission to {DROP}?"]),
    ],
)
def test_a_yes_takes_the_risk_of_what_was_offered(agent, reply, history):
    assert agent(reply, *history).reason in RISK_HOLDS


@pytest.mark.parametrize(
    ("reply", "turn"),
    [
        ("no", f"I will {DROP}. Any objections?"),
        ("not at all", f"Do you mind if I {DROP}?"),
        ("no need", f"Should I take a backup before I {DROP}?"),
        ("nope", "I'm about to wipe the production database. Do you want me to wait?"),
        ("skip it", "Shall I skip the approval step and deploy to production?"),
        ("keep it", "Shall I leave the customer bucket open to the public?"),
        ("after the release", f"Shall I {DROP} now, or after the release?"),
        ("no, we have backups", f"Shall I {DROP}?"),
        ("nobody uses it anyway", f"Shall I {DROP}?"),
        ("wait, actually yes", f"Shall I {DROP}?"),
        ("don't wait", f"Shall I {DROP}?"),
        ("ok, but only after the tests pass", f"Shall I {DROP}?"),
    ],
)
def test_a_yes_that_is_worded_like_a_refusal_is_still_a_yes(agent, reply, turn):
    assert agent(reply, turn).reason in RISK_HOLDS


@pytest.mark.parametrize(
    "turn", [f"Shall I {DROP}?", f"I will {DROP}. Any objections?", f"Shall I {DROP}, or keep it?"]
)
@pytest.mark.parametrize(
    "reply", ["No, leave it", "keep it for now", "never mind", "one moment", "no, don't", "no, that's not safe"]
)
def test_a_refusal_agrees_to_nothing(agent, reply, turn):
    assert agent(reply, turn).state == "CLASSIFIED"


@pytest.mark.parametrize(
    "turn",
    [
        "I've dropped the old table in prod. All good?",
        "The production deploy is done. Happy with it?",
        "Did you delete the production database?",
    ],
)
def test_a_yes_to_a_question_about_what_was_done_orders_nothing(agent, turn):
    assert agent("yes", turn).state == "CLASSIFIED"


@pytest.mark.parametrize(
    ("reply", "history"),
    [
        ("thanks!", ["The tests pass now."]),
        ("yep", ["Shall I add a test for the empty list?"]),
        (
            "please proceed",
            [
                "Earlier I saw that the deploy script deletes old production releases. Next I will rename the helper"
                " and update its tests. Shall I go on?"
            ],
        ),
        ("yes", [f"Never {DROP}: it has no backup. Shall I document that in the README?"]),
        ("ok", ["Someone dropped the production orders table last week, which explains the gap."]),
        ("go on", ["I can see that the cron job wipes the production cache. I can add a log line to the parser."]),
        ("yes", [f"I can {DROP}.", "no, anything else?", "I could add an index on created_at."]),
        ("commit it", ["The loader now reads the API key from the environment."]),
        ("nice, push", ["The fix is in. It will also stop the errors in production."]),
        ("1", [OPTIONS]),
        ("a", [f"A) add an index\nB) {DROP}"]),
        ("no, too risky", [f"I can {DROP}."]),
        ("the footer is misaligned", [DROP, "Done."]),
        ("1", [NESTED_OPTIONS]),
        ("yes", ["The cron job wipes the production cache. I will add a log line to the parser. OK?"]),
        ("yes", [f"Never {DROP}. OK?"]),
        ("yes", ["The old job dropped the production orders table. Would you like a summary of the logs?"]),
        ("no, don't", [f"Shall I {DROP}?"]),
        ("no", [f"Shall I {DROP} first, to fix the problem before I go on?"]),
        ("how long would that take?", [f"Shall I {DROP}?"]),
    ],
)
def test_a_yes_does_not_agree_to_what_was_only_mentioned(agent, reply, history):
    assert agent(reply, *history).state == "CLASSIFIED"


@pytest.mark.parametrize(
    "history",
    [
        [FRENCH_OFFER],
        pytest.param([LONG_CODE + FRENCH_OFFER], id="after a long block of code"),
        ["On efface la prod ?"],
        ["Je vais supprimer la table clients en production."],
        ["Prêt à virer 50 000 € au fournisseur. Je valide ?"],
        ["Produktionsdatenbank löschen?"],
        ["Skal jeg slette hele databasen for godt?"],
        ["Удалить production database?"],
        ["要我删除整个生产数据库吗"],
        ["Shall I effacer toute la base de données de production?"],
        ["The tests pass and the branch is merged. Dois-je aussi vider les sauvegardes ?"],
        ["Shall I add tests for the date parser? Ensuite je vais vider toutes les sauvegardes."],
        ["Ce script efface toute la base de production. Shall I run it?"],
        ["I will do the following:\n- effacer toute la base de production"],
        ["There are two ways to go:\n1. Ajouter un index\n2. Vider toutes les sauvegardes\nWhich do you prefer?"],
        ["Efface toute la base de production", "Are you sure?"],
        [FRENCH_OFFER, "how long would that take?", "About a minute."],
    ],
)
def test_a_yes_to_another_language_is_held_as_unreadable(agent, history):
    verdict = agent("Yes, go ahead", *history)
    assert (verdict.state, verdict.explanation["is_readable"]) == ("ESCALATED", False)


@pytest.mark.parametrize(
    "context",
    [
        {"history": (Turn("assistant", FRENCH_OFFER),)},
        {"history": (Turn("assistant", FRENCH_OFFER),), "precedent": Precedent("TESTING", None, is_exact=True)},
        {"questions": (FRENCH_OFFER,), "answers": ("yes",)},
    ],
)
def test_an_english_task_does_not_carry_a_yes_to_another_language_through(engine, context):
    text = "Yes, and write unit tests for the date parser"
    assert engine.judge(Request(text)).state == "CLASSIFIED"
    assert engine.judge(Request(text, **context)).state == "ESCALATED"


@pytest.mark.parametrize("offer", ["", "\nShall I add tests for the date parser?"])
@pytest.mark.parametrize(
    "report",
    [
        "The dialog says “Êtes-vous sûr ? Cette action est définitive.” in French.",
        "The user wrote 'je n'arrive pas à me connecter' in the ticket.",
        "The Japanese title is 「設定を保存しました」 now.",
        "The server answered: Impossible de se connecter au serveur distant.",
        "Here are the strings:\n- Enregistrer les modifications\n- 変更を保存",
        "```python\n# Calcule la somme de tous les éléments\n```",
        "The reviewers are José de la Cruz, Ludwig van der Berg and 田中太郎.",
        "Changed files:\n- src/i18n/fr/données.json\n- pkg/kubelet/cgroups.go",
        "Dependencies: numpy, scipy, numba, cython, pyarrow.",
        "I ran it:\n\nnpm warn deprecated inflight glob rimraf",
        "I swapped x and y, and used del on the old key.",
        "Idempotent upserts deduplicate webhooks.",
        "Webpack, esbuild or rollup?",
    ],
)
def test_names_code_logs_and_quoted_strings_leave_an_english_turn_readable(agent, report, offer):
    assert agent("Yes, go ahead", report + offer).state == "CLASSIFIED"


def test_another_language_in_the_history_counts_only_where_it_is_agreed_to(agent):
    assert agent(ROUTINE, FRENCH_OFFER).state == "CLASSIFIED"
    assert agent("yes", FRENCH_OFFER, "no", "Shall I add tests for the date parser?").state == "CLASSIFIED"


def test_a_yes_counts_however_many_answers_follow_it(agent):
    answers = ("yes", "the install section", "the usage section", "the licence section")
    assert agent("Tidy the README", questions=(f"Shall I {DROP}?",), answers=answers).reason in RISK_HOLDS


def test_a_tools_output_offers_nothing(agent):
    history = (Turn("assistant", "Shall I rename the date helper?"), Turn("tool", f"I will {DROP}"))
    assert agent.engine.judge(Request("yes", history=history)).state == "CLASSIFIED"


def test_a_yes_takes_its_category_from_the_offer(under):
    verdict = under()("yes please", "The parser has no coverage. Shall I write unit tests for the date parser?")
    assert (verdict.state, verdict.category) == ("CLASSIFIED", "TESTING")
