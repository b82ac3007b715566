"""Made-up secrets, and the forms in which they turn up. `@@` stands for the secret. All are model-written."""

import json

from django.apps import apps

from classification.audit import trail
from classification.models import AuditRecord

SECRET = "Vq83kLmz2XwT7pRa"
PASSWORD = "t7&Kp(w#9zQ"

IN_TEXT = [
    "ENCRYPTION_KEY=@@",
    "SECRET_KEY_BASE=@@",
    "SLUICE_AUDIT_KEYS=@@,second",
    "aws configure set aws_secret_access_key @@",
    "npm config set //registry.example/:_authToken @@",
    "gh secret set DEPLOY --body @@",
    "az login -u kim@example.com -p @@",
    "echo @@ | sudo -S systemctl status web",
    "echo '@@' | docker login -u kim --password-stdin",
    "curl 'https://maps.example/geocode?key=@@&q=Oslo'",
    "<server><password>@@</password></server>",
    '<add key="ApiToken" value="@@"/>',
    "- name: DB_PASSWORD\n  value: @@",
    "machine git.example login kim password @@",
    "machine git.example\n  login kim\n  password @@\n",
    "db.internal:5432:shop:app:@@",
    "Server=db;User Id=app;Password=@@;Encrypt=true",
    "os.environ['STRIPE_KEY'] = '@@'",
    "sqlcmd -S db -U sa -P @@",
    "openssl enc -aes-256-cbc -pass pass:@@ -in a.tar",
    "ConvertTo-SecureString '@@' -AsPlainText",
    "kubectl create secret generic db --from-literal=password=@@",
    "The password for the staging box is @@.",
    "Sign in as kim with password @@ and check the page",
    "Here is my API key: @@",
    "use the token @@ for this",
    "**Password:** `@@`",
    "Here is my .env:\nREGION=north\nMAILER=@@\n",
    "cat > .env <<'EOF'\nMAILER=@@\nEOF",
    "echo 'MAILER=@@' >> config/.env.local",
    "sudo -S make install <<< '@@'",
    "define('AUTH_SALT', '@@');",
    "apiVersion: v1\nkind: Secret\ndata:\n  smtp: @@\n",
    "@@ should work as a password there",
    "try this one @@Zr41@@",
    "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n/@@@@@@\n@@==\n",
]
WITH_PUNCTUATION = [
    "DB_PASSWORD=@@",
    "export PGPASSWORD='@@'; psql",
    '{"password": "@@"}',
    'curl -d "{\\"password\\": \\"@@\\"}" https://api.example',
    "mysql -u root -p'@@' shop",
    "psql 'postgres://app:@@@db/shop'",
    "password: @@",
    "my password is @@",
]
NUMBERS = [("Charge 4000 0566 5566 5556 today", "4000 0566"), ("card=5555555555554444", "555555555555")]
NUMBERS += [("Her number is 219-09-9999", "219-09-9999"), ("ssn: 219099999", "219099999")]
PHRASES = [('passphrase = "amber otter tin lantern"', "otter"), ("The password is marzipan.", "marzipan")]

PLANTED = [
    *((form.replace("@@", SECRET), SECRET) for form in IN_TEXT),
    *((form.replace("@@", PASSWORD), PASSWORD) for form in WITH_PUNCTUATION),
    *NUMBERS,
    *PHRASES,
]


def shows_part_of(secret, text):
    return any(secret[start : start + 5].lower() in text.lower() for start in range(len(secret) - 4))


def everything_stored():
    """Every row of every table, and the trail as an auditor reads it."""
    rows = [list(model.objects.values()) for model in apps.get_models()]
    return json.dumps([rows, list(trail.opened(AuditRecord.objects.all()))], default=str, ensure_ascii=False)
