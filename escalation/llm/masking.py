"""Keeping secrets that were pasted into a request away from the LLM."""

import re

from classification.privacy import masking

MASK = "[secret]"

_SECRETS = re.compile(
    r"""(?xs)
      -----BEGIN[A-Z ]{0,30}PRIVATE\ KEY-----.*?(?:-----END[A-Z ]{0,30}PRIVATE\ KEY-----|\Z)
    | \beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*
    | \b(?:sk|pk|rk|ghp|gho|ghs|github_pat|glpat|xox[a-z]|whsec|sluice|hf|npm)[-_][\w-]{16,}
    | \b(?:AKIA|ASIA|AIza)[\w-]{16,}
    | \b(?=[\w+/-]{0,200}\d)(?=[\w+/-]{0,200}[A-Za-z])[A-Za-z0-9+]{32,}={0,2}
    | \b(?:\d[ -]?){14,18}\d\b
    """
)
_LABELLED = re.compile(
    r"""(?xi)
    ( (?:password|passwd|passphrase|pwd|secret|token|api[-_ ]?key|access[-_ ]?key)\w{0,20}
      ["']?\s{0,3}(?:[:=]|\ is\b)\s{0,3}
    | \b(?:bearer\ |basic\ (?!(?-i:[a-z]+)\b))(?=[\w.+/=-]{12})
    | --(?:password|token|api-key)[ ]
    ) (?:"[^"\n]*"|'[^'\n]*'|\S+)
    """
)
_IN_URL = re.compile(r"(://[^\s/:@]{0,200}:)[^\s/]{1,200}(?=@)")
_COVERED = re.compile(f"{masking.MASK}{{{masking.SHORTEST},}}")


def masked(text: str) -> str:
    """By shape and by label, so a secret with neither gets through.

    The patterns here are broader than those for a stored tool call, which must never hide anything from a reviewer.
    """
    text = _LABELLED.sub(rf"\1{MASK}", _IN_URL.sub(rf"\1{MASK}", _SECRETS.sub(MASK, text)))
    return _COVERED.sub(MASK, masking.without_certain_secrets(text))
