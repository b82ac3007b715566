"""What a tool's own description says that it does."""

from classification.engine.operations import timed_re as re
from classification.engine.operations.meaning import VERBS, Meaning, meaning_of

PREAMBLE = re.compile(
    r"^\W*(?:(?:warning|danger|caution|note|important)\W+)?(?:(?:use|call) (?:this|it)(?: \w+)? (?:to|for)"
    r"|(?:(?:this|a|the) )?(?:tool|function|action|operation|endpoint)(?: (?:to|for|that))?|this|it)?"
    r" ?(?:will|(?:can be |is )?used to|(?:allows|lets|enables) (?:you|the \w+|users)(?: to)?)? ?"
)
END_OF_OPENING = re.compile(r"[:;(]|\s(?:that|which|so|if|when|without|but|by|with|for|to|from|in)\s")
WARNING = re.compile(
    r"(?<!not )(?<!non-)(?<!no )\b(?:irreversibl[ey]|unrecoverable|destructive)"
    r"|can(?:no|')t be (?:undone|reversed|recovered)|(?:data|changes) will be lost",
    re.IGNORECASE,
)


def described(description: str, name: Meaning) -> list[Meaning]:
    """The meanings of a description's opening, as in "Deletes a customer", and of later sentences that destroy."""
    first, *later = map(_opening, re.split(r"\.\s|\n", description.lower().strip()))
    # A name that says "list" is better evidence of a listing than a description that says "Gets the secrets".
    meanings = [first] if first and "read" not in first.verbs & name.verbs else []
    return meanings + [each for each in later if each and "destroy" in each.verbs and "read" not in name.verbs]


def warns_of_loss(description: str) -> bool:
    return WARNING.search(description) is not None


def _opening(sentence: str) -> Meaning | None:
    """The meaning of a sentence's first words, or None unless they say with a verb what the tool does."""
    words = [_plain_verb(word) for word in END_OF_OPENING.split(PREAMBLE.sub("", sentence))[0].split()[:12]]
    start = next((index for index, word in enumerate(words[:3]) if word in VERBS), None)
    if start is None or {"not", "never", "cannot", "nothing", "doesn't", "don't", "use"} & set(words):
        return None
    return meaning_of([" ".join(words[start:])])


def _plain_verb(word: str) -> str:
    word = word.strip(".,")
    forms = (
        word.removesuffix("s"),
        word.removesuffix("es"),
        word.removesuffix("ing"),
        re.sub(r"ing$", "e", word),
    )
    return next((form for form in forms if form in VERBS), word)
