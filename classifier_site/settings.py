"""Settings, all read from the environment. docs/operating.md lists them."""

import os
import secrets
import ssl
import sys
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import django_stubs_ext
import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from classification.common.addresses import bracketed, parse_url
from classification.common.private_files import create_private

django_stubs_ext.monkeypatch()
env = environ.Env()


def number(name: str, default: float, *, least: float = 0, most: float = float("inf")) -> float:
    try:
        if least <= (value := float(os.environ.get(name) or default)) <= most:
            return value
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} must be a number from {least} to {most}, not {os.environ[name]!r}.")


def one_of(name: str, *options: str) -> str:
    if (value := (os.environ.get(name) or options[0]).lower()) not in options:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(options)}, not {value!r}.")
    return value


def url(name: str, default: str = "", schemes: tuple[str, ...] = ("http", "https")) -> SplitResult:
    try:
        return parse_url((os.environ.get(name) or default).strip().rstrip("/"), schemes)
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} cannot be used: {error}.") from None


# Folders and secrets

try:
    HOME = Path(os.environ.get("SLUICE_HOME") or platformdirs.user_data_dir("sluice")).expanduser().resolve()
except RuntimeError:
    raise ImproperlyConfigured("This user has no home folder. Set SLUICE_HOME to an absolute path.") from None
try:
    CACHE_FOLDER = Path(os.environ.get("SLUICE_CACHE") or platformdirs.user_cache_dir("sluice")).expanduser()
    CACHE_FOLDER.mkdir(parents=True, exist_ok=True)
except (RuntimeError, OSError) as error:
    if os.environ.get("SLUICE_CACHE"):
        raise ImproperlyConfigured(f"SLUICE_CACHE cannot be used: {error}.") from None
    # A container's user often has no home folder, or one that cannot be written to.
    CACHE_FOLDER = HOME / "cache"
ENCODER = os.environ.get("SLUICE_ENCODER", "")
EXPERT = os.environ.get("SLUICE_EXPERT", "")
TRAINED = os.environ.get("SLUICE_TRAINED", "")
AUDIT_KEYS = os.environ.get("SLUICE_AUDIT_KEYS", "").replace(",", " ").split()
AUDIT_KEY_FILE = HOME / "audit.keys"

try:
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.environ.get("SLUICE_SECRET_KEY") and not (HOME / "secret.key").exists():
        create_private(HOME / "secret.key", secrets.token_urlsafe(50))
    SECRET_KEY = os.environ.get("SLUICE_SECRET_KEY") or (HOME / "secret.key").read_text().strip()
except OSError as error:
    raise ImproperlyConfigured(f"SLUICE_HOME ({HOME}) cannot be used: {error.strerror}.") from None

if CA_FILE := os.environ.get("SLUICE_CA_FILE", ""):
    try:
        ssl.create_default_context(cafile=CA_FILE)
    except OSError as error:
        raise ImproperlyConfigured(f"SLUICE_CA_FILE must be a file of PEM certificates: {error.strerror}.") from None

# Sluice's own behaviour

KEEP_TEXT = timedelta(days=number("SLUICE_TEXT_RETENTION_DAYS", 730, most=36500))
KEEP_AUDIT = timedelta(days=number("SLUICE_AUDIT_RETENTION_DAYS", 730, least=1, most=36500))
_REQUEST_DAYS = max(KEEP_TEXT, KEEP_AUDIT) / timedelta(days=1) if KEEP_TEXT else 0
# Unless this is set, a call that passed is kept like any other request.
KEEP_PASSED_CALLS = timedelta(days=number("SLUICE_CALL_RETENTION_DAYS", _REQUEST_DAYS, most=36500))
KEEP_MESSAGES = timedelta(days=number("SLUICE_MESSAGE_RETENTION_DAYS", 90, most=36500))
SPOT_CHECK_SHARE = number("SLUICE_SPOT_CHECK_SHARE", 0, most=1) if os.environ.get("SLUICE_SPOT_CHECK_SHARE") else None
CPU_SECONDS = number("SLUICE_CPU_LIMIT_MS", 100, least=1, most=60_000) / 1000
WEB_WORKERS = int(number("SLUICE_WEB_WORKERS", min(os.cpu_count() or 1, 4), least=1, most=256))
MOST_WAITING = int(number("SLUICE_MAX_WAITING", 250, most=1000))

LLM_BASE_URL = url("SLUICE_LLM_BASE_URL").geturl() if os.environ.get("SLUICE_LLM_BASE_URL") else ""
LLM_MODEL = os.environ.get("SLUICE_LLM_MODEL", "")
LLM_API_KEY = os.environ.get("SLUICE_LLM_API_KEY", "").strip()
# The HTTP library would refuse such a key by quoting it, into the log.
if not (LLM_API_KEY.isascii() and LLM_API_KEY.isprintable()):
    raise ImproperlyConfigured("SLUICE_LLM_API_KEY holds a line break or another character that no key has.")
if bool(LLM_BASE_URL) != bool(LLM_MODEL):
    raise ImproperlyConfigured("Set both SLUICE_LLM_BASE_URL and SLUICE_LLM_MODEL, or neither.")
LLM_DAILY_TOKENS = int(number("SLUICE_LLM_DAILY_TOKENS", 2_000_000, most=1e15))
LLM_CONCURRENCY = int(number("SLUICE_LLM_CONCURRENCY", 2, least=1, most=32))
LLM_TIMEOUT = number("SLUICE_LLM_TIMEOUT", 30, least=0.1, most=120)
LLM_REASONING_TOKENS = int(number("SLUICE_LLM_REASONING_TOKENS", 8000, most=1e6))
LLM_REASONING_EFFORT = os.environ.get("SLUICE_LLM_REASONING_EFFORT", "")
LLM_SCHEMA_CHARACTERS = int(number("SLUICE_LLM_SCHEMA_CHARACTERS", 8000, most=1e6))

# HTTP

DEBUG = False
_public = url("SLUICE_URL", "http://127.0.0.1:8000")
PUBLIC_URL = _public.geturl()
if _public.path or _public.query or _public.fragment:
    raise ImproperlyConfigured(f"SLUICE_URL must look like https://sluice.example.com, not {PUBLIC_URL!r}.")
_public_host = bracketed(str(_public.hostname).encode("idna").decode())
ALLOWED_HOSTS = [_public_host, "localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += [
    bracketed(host) if host.count(":") > 1 and "[" not in host else host
    for host in os.environ.get("SLUICE_ALLOWED_HOSTS", "").replace(",", " ").split()
]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_TLS_PROXY = _public.scheme == "https"
if BEHIND_TLS_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz", r"^metrics"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

ROOT_URLCONF = "classifier_site.urls"
WSGI_APPLICATION = "classifier_site.wsgi.application"
DATA_UPLOAD_MAX_MEMORY_SIZE = 1_000_000
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

INSTALLED_APPS = [
    "classifier_site",
    "review",
    "escalation",
    "classification",
    "classifier_site.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_filters",
    "django_htmx",
    "django_q",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "classifier_site.api.middleware.request_ids",
    "django.middleware.security.SecurityMiddleware",
    "classifier_site.api.middleware.optional_trailing_slash",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries this folder inside classifier_site, where APP_DIRS finds it.
        "DIRS": [Path(__file__).parents[1] / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
USE_I18N = False
TIME_ZONE = os.environ.get("SLUICE_TIME_ZONE") or "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "classifier_site.api.errors.exception_handler",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Sluice",
    "DESCRIPTION": "Go ahead with a request only when `outcome.state` is `CLASSIFIED`.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "POSTPROCESSING_HOOKS": [],
}

# Signing in

LOGIN_URL = "review:sign-in"
LOGIN_REDIRECT_URL = "review:queue"
LOGOUT_REDIRECT_URL = LOGIN_URL
CSRF_FAILURE_VIEW = "review.views.unsent.csrf_failure"
SESSION_COOKIE_AGE = 12 * 3600
# The admin shows a new signing secret as a message, which by default would travel back and forth in a cookie.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "review.accounts.people.client_address"
AXES_LOCKOUT_TEMPLATE = "review/locked_out.html"
AXES_ENABLE_ADMIN = AXES_VERBOSE = False

OIDC_ISSUER = url("SLUICE_OIDC_ISSUER").geturl() if os.environ.get("SLUICE_OIDC_ISSUER") else ""
OIDC_CLIENT_ID = os.environ.get("SLUICE_OIDC_CLIENT_ID", "").strip()
OIDC_CLIENT_SECRET = os.environ.get("SLUICE_OIDC_CLIENT_SECRET", "").strip()
OIDC_SCOPES = f"openid {os.environ.get('SLUICE_OIDC_SCOPES') or 'email profile'}"
GOOGLE_ISSUER = "https://accounts.google.com"
# Google has no groups. Its `hd` is the domain of the person's Workspace, and a personal account has none.
OIDC_GROUPS_CLAIM = os.environ.get("SLUICE_OIDC_GROUPS_CLAIM") or ("hd" if OIDC_ISSUER == GOOGLE_ISSUER else "groups")
OIDC_ROLE_GROUPS = {
    role: {group.strip() for group in os.environ.get(f"SLUICE_OIDC_{role.upper()}_GROUPS", "").split(",")} - {""}
    for role in ("requester", "reviewer", "auditor", "admin")
}
OIDC_TRUSTED_FOR = timedelta(days=number("SLUICE_OIDC_TRUST_DAYS", 7, least=1, most=36500))

# Mail

MAIL_IS_SET_UP = bool(os.environ.get("SLUICE_EMAIL_URL"))
if os.environ.get("SLUICE_EMAIL_URL", "").startswith("smtp"):
    _mail = url("SLUICE_EMAIL_URL", schemes=("smtp", "smtps", "smtp+tls", "smtp+ssl"))
    # django-environ takes smtps for STARTTLS. Everywhere else it means TLS from the first byte, and so it does here,
    # except on the ports that only ever speak STARTTLS.
    if _mail.scheme == "smtps" and _mail.port not in (25, 587, 2525, 2587):
        _mail = _mail._replace(scheme="smtp+ssl")
    vars().update(env.email_url_config(_mail.geturl(), backend="classifier_site.mail.SmtpBackend"))
elif MAIL_IS_SET_UP:
    vars().update(env.email_url("SLUICE_EMAIL_URL"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = os.environ.get("SLUICE_EMAIL_FROM") or f"sluice@{_public_host}"

# Slack

SLACK_BOT_TOKEN = os.environ.get("SLUICE_SLACK_BOT_TOKEN", "").strip()
SLACK_SIGNING_SECRET = os.environ.get("SLUICE_SLACK_SIGNING_SECRET", "").strip()
SLACK_API_URL = url("SLUICE_SLACK_API_URL", "https://slack.com/api").geturl()

# Database

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# A web process has far more threads than it needs connections, so they share a pool. The background workers fork,
# which a pool does not survive.
_is_web = os.environ.get("SLUICE_PROCESS") == "web"
_database: dict[str, Any]
if os.environ.get("DATABASE_URL"):
    if urlsplit(os.environ["DATABASE_URL"]).scheme not in ("postgres", "postgresql"):
        raise ImproperlyConfigured("DATABASE_URL must start with postgresql://. Leave it unset for SQLite.")
    _database = env.db_url("DATABASE_URL") | {"CONN_HEALTH_CHECKS": True, "CONN_MAX_AGE": 0 if _is_web else 600}
    _database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
    if _is_web:
        _database["OPTIONS"]["pool"] = {"min_size": 2, "max_size": 8, "timeout": 10}
else:
    _database = {
        "ENGINE": "classifier_site.sqlite",
        "NAME": HOME / "sluice.sqlite3",
        "CONN_MAX_AGE": 0 if _is_web else None,
        "SPARE_CONNECTIONS": 8 if _is_web else 0,
        "OPTIONS": {
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
    }
DATABASES = {"default": _database}

# Background work

Q_CLUSTER = {
    "name": "sluice",
    "orm": "default",
    "broker_class": "classifier_site.background.broker.DutyBroker",
    "poll": 0.1,
    # One for each queue's deliveries, one for a long job, and one always free for short ones.
    "workers": 7,
    "timeout": 1800,
    "retry": 1900,
    "max_attempts": 1,
    # A worker that has fitted a model is replaced, to give the memory back. macOS counts bytes, and Linux KB.
    "max_rss": 300_000 * (1024 if sys.platform == "darwin" else 1),
    "save_limit": -1,
    "catch_up": False,
    "log_level": "WARNING",
    "ALT_CLUSTERS": {"llm": {"workers": LLM_CONCURRENCY + 1, "timeout": 400, "scheduler": False}},
}

# Logs

LOG_FOLDER = HOME / "logs" if one_of("SLUICE_LOG_TO", "files", "stdout") == "files" else None
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "classification.common.tracing.PlainFormatter",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        }
    },
    "handlers": {
        "nowhere": {"class": "logging.NullHandler"},
        "stderr": {"class": "logging.StreamHandler", "formatter": "plain"},
        "events": {"()": "classification.audit.log_files.JsonLinesHandler", "folder": LOG_FOLDER},
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # It quotes a pager's address, which is a secret. A channel shows its own failures.
        "apprise": {"handlers": ["nowhere"], "propagate": False},
        "sluice.events": {
            "handlers": ["events"],
            "level": one_of("SLUICE_LOG_LEVEL", "info", "debug", "warning", "error").upper(),
            "propagate": False,
        },
    },
}
