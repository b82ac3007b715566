"""Finding what looks like a secret in a text, by its shape or by what stands before it.

Every pattern takes time in proportion to the text, and runs only if the text has one of its keywords.
"""

import re
from base64 import b64decode
from collections.abc import Iterator
from typing import NamedTuple

from classification.privacy.secret_names import (
    ValueTest,
    is_literal,
    is_words,
    looks_generated,
    looks_random,
    value_test,
)

Span = tuple[int, int]

# One word to a shell, which can do nothing but be an argument.
PLAIN_WORD = re.compile(r"(?:[^\s\"'`;&|<>(){}\[\]\\,$]++|\$(?![({]))*+")
# A password may hold punctuation. It ends where another command, parameter or field seems to start.
_UNQUOTED = re.compile(
    r"""(?x) (?: [^\s"'`;&|<>\\,$“”]++ | \$(?![({])
      | [;&|<>,] (?![\s;&|<>"'`/]|\Z|[\w.-]{1,40}+(?:=|:)|[a-z.][a-z./-]{0,40}+[ ])
    )*+"""
)
_QUOTED = re.compile(r"""(?x) (\\?["'`]|“) ((?:(?!\1|”)[^\n\\]|(?!\1)\\.){1,500}+) (?:\1|”)""")
_OPENING_QUOTE = re.compile(r"""\\?["']|""")
_RUNS_SOMETHING = re.compile(r"\$\(|`|\$\{|(?:^| )[-/$]|[;|&] | [;|&]|^ | $")
_IS_CODE = re.compile(r"[A-Za-z_][A-Za-z_.]*+(?:[(\[<](?:[a-z_.]*+(?:[)\]>]|\Z)|[A-Z][A-Za-z_]*+[)\]>]?\Z))")
_NAMES_A_VARIABLE = re.compile(r"[A-Za-z_.]*?(?:[_.](?i:password|key|token|secret)|[a-z](?:Password|Key|Token|Secret))")
LONG_VALUE = 300
MOST_PHRASE_WORDS = 24

_TOKEN = re.compile(
    r"""(?x) (?<![A-Za-z0-9]) (?:
        (?:[sr]k[-_](?:live_|test_|proj-|ant-)?|gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|xox[a-z]-|xapp-|whsec_
          |sluice_|hf_|npm_|pypi-|do[opr]_v1_|shp(?:at|ss|ca)_|hv[sb]\.|ya29\.|GOCSPX-|gsk_|xai-|pplx-|r8_|sbp_
          |sb_secret_|lin_api_|ntn_|dckr_pat_|glsa_|sntry[su]_|tskey-|sq0(?:atp|csp)-|PMAK-|AGE-SECRET-KEY-|lsv2_
          |dp\.(?:pt|st)\.|pscale_(?:pw|tkn)_|ATATT|dapi(?=[0-9a-f]{32})) ([\w-]{16,}+)
      | (?:AKIA|ASIA) ([A-Z0-9]{16})
      | AIza ([\w-]{30,}+)
      | SG\. ([\w-]{16,100}+\.[\w-]{16,}+)
      | eyJ ([\w-]{8,500}+\.[\w-]{8,}+\.[\w-]*+)
      | \d{8,10}:AA ([\w-]{30,}+)
      | hooks\.slack\.com/services/ (T\w++/B\w++/\w++)
      | discord(?:app)?\.com/api/webhooks/\d++/ ([\w-]{30,}+)
    )""",
    re.ASCII,
)
_LONG_WORD = re.compile(r"(?<![\w/.+-])[A-Za-z0-9][A-Za-z0-9+/]{31,99}+={0,2}+(?![\w/+-]|\.\w)", re.ASCII)
_ANY_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9+!@#$%^&*]{7,}+={0,2}")
_RANDOM_WORD = re.compile(r"(?<![^\s\"'`(:])[A-Za-z0-9][\w!#%*+@^-]{9,99}+(?![^\s\"'`),.;]|\.\w)")
_ID = re.compile(r"[0-9a-f]{7,12}|[0-9a-f]{40}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_ABOUT_SECRETS = re.compile(r"(?i)passw|secret|token\b|credential|api.?key|\b(?:auth|log ?in|sign.?in)\b|\.env\b")
NEAR = 40
_ASKS_FOR_SECRET = re.compile(
    r"(?i)\b(?:what(?:.s| is)|enter|provide|paste|send|give|share|need)\b[^.?!\n]{0,40}"
    r"(?:passw|passphrase|secret|token\b|credential|api.?key)"
)
_THREE_DIGITS = re.compile(r"\d{3}")
_CARD = re.compile(r"(?<![\w.-])(?:[3-6]\d|2[2-7])\d\d(?:\d{9,15}|([ -])\d{4,6}\1\d{4,5}(?:\1\d{4})?)(?![\w-]|\.\d)")
_SOCIAL_SECURITY = re.compile(r"(?<![\w.-])(?!000|666)\d{3}-(?!00)\d\d-\d{4}(?![\w-])")

_PRIVATE_KEY = re.compile(
    r"""(?x) -----BEGIN\ [A-Z0-9 ]{0,30}PRIVATE\ KEY[A-Z ]{0,10}-----
    (?: (?:\s|\\[rn])*+ (?:Proc-Type:\ \S{1,12}|DEK-Info:\ [\w,-]++|(?:Version|Comment):\ [^\n\\]{0,100}+) )*+
    ((?:[A-Za-z0-9+/=\s]|\\[rn])*+)"""
)
_KEY_LINE = re.compile(r"(?<!\\)[A-Za-z0-9+/=]++")
_IN_URL = re.compile(r"://[^\s/:@]{0,200}+:(?!\d*+[#?\\])([^\s/\"'`]{1,200})@")
_PIPED = re.compile(
    r"""(?x) (?:echo(?:\ -n)?|printf(?:\ ["']%s(?:\\n)?["'])?)\ (["']?) ([^\n|]{1,200}?) \1\ ?\|\ ?
    (?:sudo\ (?:-\w\ )?-k?S|[^\n|;&]{0,100}?(?:--password-stdin|--with-token|passwd\b|secrets?\ (?:set|put|create)))"""
)
_ELEMENT = re.compile(r"<([\w:.-]{1,60}+)(?: [^<>]{0,100}+)?>(?:<!\[CDATA\[)?([^<>\n]{1,1000}?)(?:\]\]>)?</\1>")

# Each of these ends where the value starts. Its group is the name that says whether that is a secret.
_NAME = r"(?<![\w.-])([\w.-]{2,60}+)"
_NAMED = [
    re.compile(pattern, re.VERBOSE)
    for pattern in (
        rf"""{_NAME} (?:\\?["']\]?|\*\*|`)? (?::\ (?:str|string)(?=\ =))? [ \t]{{0,20}}+
            (?::=|=>|=(?!=)|:(?=[\s"'\\*]|(?<=[Pp]assword:)\S*?[A-Z\d])(?:\*\*(?=\ ))?) [ \t]{{0,20}}+
            (?:(?i:bearer|basic|token)\ )?""",
        r"""(?<![\w-]) --?([A-Za-z][\w-]{2,40}+) [ ]++ (?!-)""",
        r"""\b(?:set|setx|setenv|ENV|SET)\ (?:-\S{1,10}\ )? (?=([\w./:-]{3,100}+))\1\ (?![-=])""",
        r"""\(["']([\w.-]{2,60}+)["'],\ ?(?=["'])""",
        r"""(?i:name|key)["']?[:=]\ ?["']?([\w.-]{2,60}+)["']?,?\s{1,30}+["']?(?i:value)["']?[:=]\ ?""",
    )
]
_NAME_HINTS = re.compile(
    r"pass|pw|psk|key|token|secret|auth|cookie|cred|salt|pepper|sig|pat\b|pin|cv[vc]|ssn|card|social"
)


class Lead(NamedTuple):
    """What stands before a secret that has no name, such as `mysql -p`."""

    keywords: str
    pattern: re.Pattern[str]
    test: ValueTest = is_literal


def _option(programs: str, option: str) -> Lead:
    """Describe an option that takes a secret in these programs, which are separated by `|`."""
    return Lead(programs.lower(), re.compile(rf"\b(?:{programs})\b[^\n;|&]{{0,200}}? (?:{option})"))


def _is_no_word(value: str) -> bool:
    return len(value) >= 6 and is_literal(value) and not is_words(value)


_PASSWORD = r"(?:pass(?:word|wd|phrase|code)|pwd?|creds|credentials)"
_SECRET = r"(?:key|token|secret)"
_IS = r"(?:(?: (?:for|of|on|to)(?: [\w@.'-]{1,40}+){1,4}?)?(?: (?:is|was|to|as|be|are)(?: now)?:?|:| -)|'s)?\s{1,4}+"
_A_STATE = (
    r"(?:\w+(?:ed|ing|ly|ble|ive|ful|less|ent|ct|id)|wrong|empty|blank|weak|strong|short|long|fine|okay|right|same"
    r"|different|secure|unknown|hidden|shown|reset|lost|stale|safe|there|here|below|above|good|gone|unset|secret)\b"
)
_LEADS = [
    _option(
        "curl|http|wget", r"(?:-u ?|--user[ =]|--proxy-user |-a |--auth )(?=[\"']?[\w.@-]{0,100}+:)[\"']?[\w.@-]*+:"
    ),
    _option("mysql|mariadb|mysqldump|mysqladmin|7z", r"-p(?! )"),
    _option("login|twine|mongo|mongosh|mongodump|mongorestore", r"-p (?!\d{2,5}\b)"),
    _option("sqlcmd|bcp|zip|unzip|mosquitto_pub|mosquitto_sub|ipmitool", "-P ?"),
    _option("redis-cli", "-a |(?i:auth) "),
    _option("ldapsearch|ldapmodify|ldapadd|add-generic-password", "-w "),
    _option("ssh-keygen", "-[NP] "),
    _option("openssl", "-k |-pass(?:in|out)? [\"']?pass:"),
    _option("smbclient", r"-U [\"']?[\w\\.-]{1,60}+%"),
    _option("htpasswd", r"-\w{0,3}b\w{0,3} \S{1,200}+ \S{1,60}+ "),
    _option("secret set|put-secret-value|create-secret|put-parameter", "(?:-b|--body|--value|--secret-string)[ =]"),
    _option("sudo -S|secret put|secret set|login|passwd", "<<< ?"),
    Lead("net user", re.compile(r"net user \S{1,60}+ (?!/)")),
    Lead("sshpass", re.compile(r"sshpass -p ?")),
    Lead("securestring", re.compile(r"(?i)ConvertTo-SecureString (?:-String )?(?!-)")),
    Lead("vault login", re.compile(r"vault login (?!-)"), looks_random),
    Lead("identified|password", re.compile(r"(?i)(?:identified (?:with \w{1,40} )?by|password) (?=\\?')")),
    Lead("bearer|basic", re.compile(r"(?i)\b(?:bearer|basic) "), looks_random),
    # .netrc and .pgpass
    Lead(
        "password",
        re.compile(r"(?m)(?:\bmachine \S{1,200}+\s++(?:login \S++\s++)?|^[ \t]{0,8}+(?=password \S++$))password "),
    ),
    Lead(
        ":", re.compile(r"""(?m)(?:^|(?<=["' ]))[\w.*-]{1,100}+:(?:\d{4,5}|\*):(?![\da-f]{0,4}:)[\w*-]++:[\w*.@-]++:""")
    ),
    # Prose
    Lead("pass|pw|cred", re.compile(rf"(?i)\b{_PASSWORD}{_IS}"), _is_no_word),
    Lead("pass", re.compile(rf"""(?i)\bpass(?:word|phrase){_IS}(?=["'`“])""")),
    Lead("pass", re.compile(rf"(?im)\bpass(?:word|phrase) is (?!{_A_STATE})(?=\w++(?:[.,;]|$| and ))")),
    Lead("key|token|secret", re.compile(rf"(?i)(?<![a-z]){_SECRET}{_IS}"), looks_generated),
    Lead("pin|cv|ssn|social", re.compile(rf"(?i)\b(?:pin|cv[vc]|ssn|social security number){_IS}"), str.isdigit),
]
_KEYWORDS = [lead.keywords.split("|") for lead in _LEADS]


def certain(text: str) -> Iterator[Span]:
    """Find what is a secret wherever it stands. A token's prefix and a card's last four digits are left out."""
    for match in _TOKEN.finditer(text):
        if match.lastindex and not is_words(match[match.lastindex]):
            yield match.span(match.lastindex)
    if _THREE_DIGITS.search(text):
        yield from (match.span() for match in _SOCIAL_SECURITY.finditer(text))
        yield from ((match.start(), match.end() - 4) for match in _CARD.finditer(text) if _passes_luhn(match[0]))


def likely(text: str) -> Iterator[Span]:
    """Find what is a secret going by its label, which a caller can give to anything."""
    lowered = text.lower()
    if _NAME_HINTS.search(lowered):
        for pattern in _NAMED:
            yield from _values(text, ((match.end(), value_test(match[1])) for match in pattern.finditer(text)))
        if "</" in text:
            yield from (m.span(2) for m in _ELEMENT.finditer(text) if (test := value_test(m[1])) and test(m[2]))
    for lead, keywords in zip(_LEADS, _KEYWORDS, strict=True):
        if any(keyword in lowered for keyword in keywords):
            yield from _values(text, ((match.end(), lead.test) for match in lead.pattern.finditer(text)))
    if "://" in text:
        yield from (match.span(1) for match in _IN_URL.finditer(text) if is_literal(match[1]))
    if "|" in text:
        yield from (match.span(2) for match in _PIPED.finditer(text) if is_literal(match[2]) and _is_inert(match[2]))
    if "PRIVATE KEY" in text:
        yield from _private_keys(text)


def guessed(text: str) -> Iterator[Span]:
    """Find random words with no label: long ones, and those near a word such as "password". An id may look the same."""
    for match in _RANDOM_WORD.finditer(text):
        around = max(match.start() - NEAR, 0), match.end() + NEAR
        if _ABOUT_SECRETS.search(text, *around) and looks_generated(match[0]) and not _ID.fullmatch(match[0]):
            yield match.span()
    yield from (match.span() for match in _LONG_WORD.finditer(text) if _is_unlabelled_token(match[0]))


def asks_for_secret(text: str) -> bool:
    """Tell whether a text asks for a secret, as "What is the password?" does."""
    return bool(_ASKS_FOR_SECRET.search(text))


def possible(text: str) -> Iterator[Span]:
    """Find every word that mixes letters and digits as a password might. A short hexadecimal id is left out."""
    for match in _ANY_WORD.finditer(text):
        is_mixed = re.search(r"[A-Za-z]\d|\d[A-Za-z]", match[0])
        if is_mixed and not re.fullmatch(r"[0-9a-f]{8,12}", match[0]):
            yield match.span()


def _values(text: str, starts: Iterator[tuple[int, ValueTest | None]]) -> Iterator[Span]:
    """Find the value at each place, and keep those that pass their test."""
    read_to = 0
    for place, test in starts:
        if test and place >= read_to:
            start, end = _quoted_value(text, place) or _unquoted_value(text, place)
            if end - start > LONG_VALUE:
                # Otherwise a long run of labels would be read again from each of them.
                read_to = end
            if test(text[start:end]):
                yield start, end


def _quoted_value(text: str, place: int) -> Span | None:
    if not (match := _QUOTED.match(text, place)):
        return None
    line = text[max(place - LONG_VALUE, 0) : place].rpartition("\n")[2]
    # In `echo 'password=';reboot;''` the quotation mark ends a string. In "it's" it is no quotation mark.
    if len(re.findall(rf"(?<!\w){re.escape(match[1])}|{re.escape(match[1])}(?!\w)", line)) % 2:
        return None
    # To a shell, backticks hold a command. In prose, which has a space before them, they hold a value.
    is_command = match[1] == "`" and (text[place - 1] != " " or " " in match[2])
    return match.span(2) if _is_inert(match[2]) and not is_command else (place, place)


def _unquoted_value(text: str, place: int) -> Span:
    start = _end_of(_OPENING_QUOTE, text, place)
    value = text[start : _end_of(_UNQUOTED, text, start) if start == place else _end_of(PLAIN_WORD, text, start)]
    value = value.rstrip(".:")
    if not any(bracket in value for bracket in "([{"):
        value = value.rstrip(")]}")
    is_code = len(value) < LONG_VALUE and (_IS_CODE.match(value) or _NAMES_A_VARIABLE.fullmatch(value))
    return start, start if is_code else start + len(value)


def _end_of(pattern: re.Pattern[str], text: str, place: int) -> int:
    match = pattern.match(text, place)
    return match.end() if match else place


def _is_inert(value: str) -> bool:
    """Whether a quoted value can be a password or a passphrase: it is short, and does not look like a command."""
    return value.count(" ") < MOST_PHRASE_WORDS and not _RUNS_SOMETHING.search(value.lstrip("-/$"))


def _private_keys(text: str) -> Iterator[Span]:
    for key in _PRIVATE_KEY.finditer(text):
        for line in _KEY_LINE.finditer(text, *key.span(1)):
            if len(line[0]) > 40 or not is_words(line[0].lstrip("/")):
                yield line.span()


def _is_unlabelled_token(word: str) -> bool:
    """Tell a bare token from a commit's hash, a path, and a command in base64, all of which a reviewer must see."""
    if not looks_generated(word) or word.islower() or word.isupper() or word.isdigit():
        return False
    digits = word.rstrip("=")
    return not b64decode(digits[: len(digits) // 4 * 4]).isascii()


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return len(digits) >= 13 and sum([*digits[::2], *(sum(divmod(2 * d, 10)) for d in digits[1::2])]) % 10 == 0
