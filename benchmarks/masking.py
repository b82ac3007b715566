"""How many planted secrets are masked, what is masked in real traffic, and what that costs beside judging.

The forms here are model-written, and are not those of the tests. Each is filled with several random secrets.
"""

import json
import random
import string
import time

from benchmarks.common import arguments, start_django
from tests.support.requests import bash

COMMANDS = [
    "MINIO_ROOT_PASSWORD=@@ docker compose up -d",
    "docker run -e POSTGRES_PASSWORD=@@ -d postgres:16",
    "helm upgrade shop ./chart --set auth.rootPassword=@@",
    "terraform apply -auto-approve -var 'db_password=@@'",
    "curl -H 'PRIVATE-TOKEN: @@' https://git.example/api/v4/projects",
    "curl -X DELETE -H 'x-functions-key: @@' https://fn.example/api/users/7",
    "curl -H 'Cookie: sessionid=@@' https://shop.example/cart",
    "git clone https://oauth2:@@@git.example/shop.git",
    "redis-cli -u redis://:@@@cache:6379 FLUSHALL",
    "keytool -list -keystore app.jks -storepass @@",
    "gpg --batch --passphrase @@ -d backup.gpg",
    "twine upload -u __token__ -p @@ dist/*",
    "echo 'kim:@@' | sudo chpasswd",
    "sudo -S apt-get update <<< '@@'",
    "net user kim @@ /add",
    "wrangler secret put MAILER <<< @@",
    "heroku config:set MAILGUN_KEY=@@ --app shop",
    "psql -c \"ALTER USER app WITH ENCRYPTED PASSWORD '@@'\"",
    "java -Dspring.datasource.password=@@ -jar app.jar",
    "printf 'SMTP=%s\\n' @@ >> .env",
]
FILES = [
    ("config/database.yml", "production:\n  username: shop\n  password: @@\n"),
    ("src/client.ts", "const client = new Client({ apiKey: '@@' });"),
    ("app.go", 'const webhookSecret = "@@"'),
    ("wp-config.php", "define('DB_PASSWORD', '@@');"),
    ("db.py", "connection = connect('db', auth=('app', '@@'))"),
    (".npmrc", "//registry.example/:_authToken=@@"),
    ("/home/kim/.aws/credentials", "[default]\naws_session_token = @@\n"),
    ("terraform.tfvars", 'mailer = "@@"'),
    ("secret.yaml", "kind: Secret\nstringData:\n  mailer: @@\n"),
    ("Dockerfile", "ENV NPM_TOKEN @@"),
]
WORDS = [
    "Deploy it to staging, the API key is @@",
    "I can't log in as admin / @@, find out why",
    "Reset the production database password to @@",
    "my pw's @@ if you need it",
    "Fix this: OperationalError: could not connect to mysql://shop:@@@db:3306/shop",
    "Use @@ as the password",
    'Why does {"access_token":"@@","expires_in":3600} fail to parse?',
    "Credentials are kim:@@",
    "Rotate the signing secret (currently @@) for production",
    "Das Passwort ist @@, bitte den Test reparieren",
]
ALPHABETS = [string.ascii_letters + string.digits, "0123456789abcdef", string.ascii_letters + string.digits + "!#%*+-_"]


def planted():
    """Yield each secret with a submission that holds it."""
    chance = random.Random(1)
    for alphabet, length in zip(ALPHABETS, (24, 32, 14), strict=True):
        for form in [*COMMANDS, *FILES, *WORDS]:
            secret = chance.choice("abcdef") + "".join(chance.choices(alphabet, k=length - 1))
            if form in FILES:
                arguments = {"file_path": form[0], "content": form[1].replace("@@", secret)}
                yield secret, {"tool_call": {"name": "Write", "arguments": arguments}}
            else:
                text = form.replace("@@", secret)
                yield secret, {"text": text} if form in WORDS else {"tool_call": bash(text)}


def main():
    data = arguments(__doc__).data
    start_django()
    from classification.audit.entries import sha256
    from classification.evaluation.rows import request_in
    from classification.models import Classification
    from classification.policies.active_policies import engine_for
    from classification.privacy.stored_calls import hash_of
    from classification.privacy.stored_rounds import keep

    engine = engine_for(None)

    def stored(body):
        """Return all that would be kept, the secrets that were found, and the CPU seconds of judging and masking."""
        request = request_in(body)
        round = Classification(text=request.text, context={"history": [vars(turn) for turn in request.history]})
        round.input_hash = hash_of(vars(request.tool_call), {}) if request.tool_call else sha256(request.text)
        started = time.process_time()
        verdict, judged = engine.judge(request), time.process_time()
        kept = keep(round, verdict, request.tool_call)
        seconds = judged - started, time.process_time() - judged
        return str([round.text, round.tool_call, kept.verdict]).lower(), kept.masker.secrets, *seconds

    cases = list(planted())
    left = [body for secret, body in cases if any(end.lower() in stored(body)[0] for end in (secret[:6], secret[-6:]))]
    print(f"Planted: {len(cases) - len(left)} of {len(cases)} masked. Left:", *left, sep="\n  ")
    for name in ("commands", "conversations"):
        rows = map(json.loads, (data / f"{name}.jsonl").read_text().splitlines())
        _, found, judging, masking = zip(*map(stored, rows), strict=True)
        print(f"{name}: {sum(map(bool, found))} of {len(found)} have a mask, on {sorted(set().union(*found))}")
        print(
            f"  Masking takes {sum(masking) / len(found) * 1000:.2f} ms, {sum(masking) / sum(judging):.0%} of judging"
        )


if __name__ == "__main__":
    main()
