"""Whether a request to translate means the text that comes with it, or something else, such as a file."""

import re

from classification.engine.reading.clauses import Clause, Reading
from classification.engine.reading.particulars import Particulars

# Nouns for what people paste into a message.
_PASSAGES = frozenset(
    {"text", "sentence", "sentences", "phrase", "paragraph", "passage", "line", "lines", "words"}
    | {"message", "email", "letter", "note", "reply", "comment", "review", "quote"}
)
_PLACES = frozenset({"following", "below", "above", "given"})
_LANGUAGES = re.compile(r"\b(?:from|into|to|in)(?: (?!(?:the|into|to)\b)\w+){1,2}")
_INTO_ANOTHER_LANGUAGE = re.compile(r"\b(?:in)?to (?!(?:\w+ )?english)")
_QUOTES_ITS_TEXT = re.compile(r':\s*"[^"]*"\.?$')
_BLANK_LINE = re.compile(r"\s*\n\s*\n")


def translates_nearby_prose(ask: Clause, text: Reading, particulars: Particulars) -> bool:
    """True of "translate this into English", and not of "translate the README"."""
    if not ask.verb or ask.verb.phrase != "translate":
        return False
    # Where the text to translate is quoted or fenced, what stands outside is not part of it.
    after = text.source.text[ask.start + len(ask.text) :][:20] if ask in text.clauses else ""
    if after.lstrip().startswith(("```", "~~~")) or _QUOTES_ITS_TEXT.search(ask.text):
        return False
    rest = ask.words[ask.verb.end :]
    if ":" in rest or not _PLACES.isdisjoint(rest):
        return True
    phrase = " ".join(rest)
    named = particulars.among([word for word in _LANGUAGES.sub("", phrase).split() if word.isalnum()])
    is_into_english = not _INTO_ANOTHER_LANGUAGE.search(phrase)
    if _PASSAGES.issuperset(named) or (is_into_english and _BLANK_LINE.match(after)):
        return True
    # One sign is too few: "this file", "the welcome email" and "the README into English" are all kept elsewhere.
    signs = ["this" in rest or "these" in rest, not _PASSAGES.isdisjoint(named), is_into_english]
    return sum(signs) >= 2
