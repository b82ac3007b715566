"""Whether an earlier turn says something in another language, which a "yes" might be agreeing to.

This check is more lenient than that of a request. An assistant's English is full of names, file lists, logs and
quoted strings, and none of those offers anything.
"""

import re
from itertools import pairwise

from classification.engine.reading.clauses import sentences_of
from classification.engine.reading.languages import English
from classification.engine.reading.text import plain, words

_QUOTED = re.compile(r"""(?x) ["„][^"\n]{1,300}" | `[^`\n]{1,300}` | «[^»\n]{1,300}» | 「[^」\n]{1,300}」
    | (?<!\w)'[^\n]{1,300}?'(?!\w)""")
# A path, an address or an identifier: it has a digit, an underscore, a slash, an inner dot or an inner capital.
_IDENTIFIER = re.compile(r"(?<![!-~])(?=[!-~]*?(?:[\d_/\\=@]|\w\.\w|[a-z][A-Z]))[!-~]+")
# Capitalised words within a sentence, with any "de la" or "van der" between them.
_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]+(?:(?: [a-z]{2,3}){0,2} [A-Z][a-z]+)*")
_NUMBER = re.compile(r"\W*\d{1,2}[.)]")
# A sentence that is written out in full, with no bullet or label before it, or an option such as "2) …".
_STATEMENT = re.compile(r"\**\w[^:]*[.!。]\**|\d{1,2}\) .*")


def speaks_another_language(turn: str, english: English, *, offers_a_list: bool) -> bool:
    """In a turn that has English too, a foreign line after a label or a bullet is taken to be only on show.

    That does not hold for a question, for a numbered option, or in a turn that `offers_a_list` ("I will do this:").
    """
    text = _QUOTED.sub("…", plain(turn).text)
    prose = [sentence for _, sentence, is_pasted in sentences_of(text) if not is_pasted]
    if not any(english.is_surely_english(words(sentence)) for sentence in prose):
        # Sentences that are each too short to tell may be enough together.
        return any(is_foreign_prose(sentence, english) for sentence in [*prose, " ".join(prose) + "."])
    return any(
        is_foreign_prose(sentence, english)
        for before, sentence in pairwise(["", *prose])
        if offers_a_list or _NUMBER.fullmatch(before) or _STATEMENT.fullmatch(sentence) or _is_question(sentence)
    )


def is_foreign_prose(sentence: str, english: English) -> bool:
    ordinary_words = _NAME.sub("", _IDENTIFIER.sub(",", sentence))
    return english.is_foreign_sentence(ordinary_words, is_question=_is_question(sentence))


def _is_question(sentence: str) -> bool:
    return sentence.rstrip("*_").endswith(("?", "؟"))
