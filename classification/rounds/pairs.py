"""Questions and answers. Each answer is stored with its question, so that nothing can shift one against the other."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal, TypedDict

from classification.engine.admission import Submission
from classification.models import Classification

Side = Literal["question", "answer"]


class Pair(TypedDict):
    question: str | None
    """None where a client sent an answer and not its question."""
    answer: str | None
    """None where the question was passed over, or was met by rewording the request."""


def pairs_of(classification: Classification) -> list[Pair]:
    """List the exchange's questions and answers up to this round, oldest first."""
    return list(classification.context.get("pairs", ()))


def said(pairs: Sequence[Pair], side: Side) -> list[str]:
    return [text for pair in pairs if (text := pair[side]) is not None]


def in_step(pairs: Sequence[Pair], side: Side) -> list[str]:
    """List the questions or the answers, with "" for a gap, so that the two lists agree by position."""
    texts = [pair[side] for pair in pairs]
    while texts and texts[-1] is None:
        texts.pop()
    return [text or "" for text in texts]


def added_by(
    submission: Submission, *, earlier: Sequence[Pair] = (), offered: Sequence[str] = (), is_reworded: bool = False
) -> list[Pair]:
    """What a submission adds to the `earlier` pairs. `offered` are the questions that the round before left open."""
    replies, listed = list(_replies(submission)), _listed(submission)
    answers, questions = said(earlier, "answer"), said(earlier, "question")
    # A clarification system may send every answer so far; the answer route sends only the new one.
    goes_on = len(replies) > len(answers) or (is_reworded and set(questions_in(submission)) <= set(questions))
    repeats = goes_on and [answer for _, answer in replies[: len(answers)]] == answers
    if not repeats and len(listed) > len(replies):
        answered = {pair["question"] for pair in earlier if pair["answer"] is not None}
        listed = [question for question in listed if question not in answered]

    sent = [(own or question, answer) for (own, answer), question in zip_longest(replies, listed[: len(replies)])]
    unused = iter(offered)
    added = [
        Pair(question=question or next(unused, None), answer=answer)
        for question, answer in sent[len(answers) if repeats else 0 :]
    ]
    known = {*questions, *said(added, "question")}
    passed_over = [question for question in listed if question not in known] or ([] if added else offered[:1])
    return [*added, *(Pair(question=question, answer=None) for question in passed_over)]


def joined(earlier: Sequence[Pair], added: Sequence[Pair]) -> list[Pair]:
    """Append the added pairs to the earlier. A question that was passed over and comes up again is listed once."""
    again = set(said(added, "question"))
    return [*(pair for pair in earlier if pair["answer"] is not None or pair["question"] not in again), *added]


def questions_in(submission: Submission) -> list[str]:
    return [*_listed(submission), *(question for question, _ in _replies(submission) if question)]


def _listed(submission: Submission) -> list[str]:
    asked = submission.clarification_questions_asked
    return asked if isinstance(asked, list) else []


def _replies(submission: Submission) -> Iterator[tuple[str | None, str]]:
    """Yield each answer with its question, if any, from a list of answers, a mapping, or a list of objects."""
    responses = submission.clarification_responses
    for entry in [responses] if isinstance(responses, dict) else responses:
        if isinstance(entry, str):
            yield None, entry
        else:
            yield from ((entry.get("question", key), text) for key, text in entry.items() if key != "question")
