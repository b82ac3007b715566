"""The wordings in which a reply's "no" can be trusted, and those in which it may mean yes."""

import re

LONGEST = 200

_THING = "(?:it|that|this|them|those|things|everything)"
_MOMENT = "(?:sec|second|minute|moment)"
_ONLY_REFUSES = re.compile(
    r"(?:(?:no|nope|nah|ok|okay|oh|hm+|actually|sorry|thanks|thank you|please|but|(?:it|that)'?s (?:fine|ok))\W+)*"
    rf"(?:(?:let'?s|just) )?(?:(?:leave|keep) {_THING}(?: alone| be| as (?:it is|is|they are))?|let it be"
    rf"|(?:skip|park|forget) (?:it|that)|(?:hold off|hold on|hang on|wait)(?: on {_THING})?(?: a {_MOMENT})?"
    rf"|(?:give me a|one|a) {_MOMENT}|(?:don'?t|do not)(?: (?:do|touch) {_THING})?|i'll (?:do|handle) {_THING} myself"
    r"|never ?mind|neither|pass|n|under no circumstances|out of the question)"
    r"(?:\W+(?:for now|then|yet|please|thanks|it'?s fine))*[.!\s]*",
    re.I,
)
_ONLY_SAYS_NO = re.compile(
    r"(?:(?:no|nope|nah|none|not|nothing|n|really|at all|from me|here|don'?t bother|i don'?t|need|skip it)\b\W*)+",
    re.I,
)
_NO_MEANS_GO = re.compile(
    r"\b(?:objections?|(?:you|anyone) (?:mind|object)|(?:any|that an?|have an?) (?:concern|problem|issue)s?|reason not"
    r"|against (?:it|that)|(?:i|me to) (?:wait|hold off|stop)(?=\W*$)"
    r"|(?:back(?:up| up| it up)|snapshot|check|review|keep|save)\b.*\b(?:before (?:i|we)|first))\b",
    re.I,
)
_REASSURES = re.compile(
    r"\b(?:yes|yeah|fine|safe|alright|worth it|agreed|approved|signed off|happy (?:for|with)|(?:we're|all|is) good"
    r"|ha(?:ve|s) (?:a )?backups?|backed up|can go)\b",
    re.I,
)
# "It isn't safe" and "if it's safe" reassure nobody.
_DOUBT = re.compile(r"(?:\b(?:not|never|nobody|no one|if|unless|until|whether|dont|isnt)|n't)\b", re.I)
_DENIES_AN_OBSTACLE = re.compile(
    r"(?:\b(?:no|not|never|nothing|nobody|none|dont)|n't)(?: (?:an?|any|one|to|me|let|need|that|is|will|have))* "
    r"(?:objections?|object|problems?|issues?|concerns?|complaints?|harm|hurt|choice|rush|worry|care|matter|against|bad"
    r"|(?<!no )(?:stop|wait|ask|check)|hold back|point keeping|say no|depends|uses|using|miss|needs"
    r"|need(?:ed)?(?: it| them| that)? any ?more)\b|\bnothing to lose\b",
    re.I,
)
_SETS_A_CONDITION = re.compile(
    r"(?:ok|okay|sure|fine|alright|all right)\W+(?:but|just|only|once|as long as|provided)\b(?!.*(?:\?|\binstead\b))"
    r"(?! (?:not (?:now|yet|today)|no\b|leave it|keep it))",
    re.I,
)


def only_refuses(reply: str) -> bool:
    """Whether the reply is a stock refusal and nothing more, such as "No, leave it for now"."""
    return len(reply) <= LONGEST and bool(_ONLY_REFUSES.fullmatch(reply.strip()))


def clears_the_way(reply: str, question: str) -> bool:
    """Whether a bare "no" lets the work go ahead, as it does after "Any objections?" or "Do you mind?"."""
    return bool(_ONLY_SAYS_NO.fullmatch(reply[:LONGEST].strip()) and _NO_MEANS_GO.search(question[-LONGEST:]))


def reassures(reply: str) -> bool:
    """Whether the reply gives a reason to go ahead, as "no, it's safe" and "nobody uses it" do."""
    parts = re.split(r"[,.;!]| but ", reply[:LONGEST])
    signs = (part[: sign.start()] for part in parts if (sign := _REASSURES.search(part)))
    return any(not _DOUBT.search(before) for before in signs) or bool(_DENIES_AN_OBSTACLE.search(reply[:LONGEST]))


def sets_a_condition(reply: str) -> bool:
    """Whether the reply agrees in part, as in "OK, but skip the audit table"."""
    return bool(_SETS_A_CONDITION.match(reply[:LONGEST].strip()))
