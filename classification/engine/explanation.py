"""Saying why: the evidence behind a verdict, and what a reviewer should check."""

from classification.engine.ambiguity.questions import either, spoken
from classification.engine.analysis import Analysis
from classification.engine.learned.samples import MOST_WORDS, CategoryCues, at_both_ends
from classification.engine.policy.schema import Example
from classification.engine.reading.clauses import Clause, Reading
from classification.engine.reading.text import shorten
from classification.engine.risk.assessor import RiskReport
from classification.engine.terms import Json, Reason
from classification.engine.verdict import Request

MOST_MATCHES = 30


def matches(reading: Reading, cues: CategoryCues, risk: RiskReport) -> list[Json]:
    """Phrases in the submitted text, by character offset."""
    found: list[tuple[Clause, int, int, str, str | None, str | None]] = []
    own = {id(clause) for clause in reading.clauses} if risk.dangerous_clauses else set()
    for clause in {id(clause): clause for clause in risk.dangerous_clauses if id(clause) in own}.values():
        found.append((clause, clause.head, min(len(clause.words), clause.head + 2 * MOST_WORDS), "risk", None, None))
    for clause in at_both_ends(reading.prose, 12):
        verb = cues.verbs.at(clause.words, clause.head) if clause.verb else None
        keywords = cues.keywords.find(clause.words[:MOST_WORDS], overlapping=True)
        for kind, hits in (("action_verb", [verb] if verb else []), ("keyword", keywords)):
            found += [(clause, h.start, h.end, kind, h.phrase, name) for h in hits for name in sorted(h.tags)]
    return [
        {
            "phrase": clause.phrase(first, last)[:200],
            "start": start,
            "end": end,
            "kind": kind,
            "keyword": keyword,
            "category": name,
        }
        for clause, first, last, kind, keyword, name in found[:MOST_MATCHES]
        for start, end in [reading.offsets(clause, first, last)]
    ]


def of_analysis(analysis: Analysis) -> Json:
    choice = analysis.choice
    return {
        "is_readable": analysis.survey.is_readable and analysis.survey.is_wholly_readable,
        "category_scores": choice.scores,
        "asks": [{"text": j.clause.quote, "category": j.category, "probability": j.probability} for j in choice.jobs],
        "nearest_examples": [
            _example(example, near) for example, near in choice.whole.nearest if example.label in choice.scores
        ],
        "tie_break": choice.tie and choice.tie.explain(),
        "confidence": analysis.confidence.explain(),
    }


def _example(example: Example, similarity: float) -> Json:
    # A reviewer's label is some client's request, which no other client may see.
    text = None if example.is_private else shorten(example.text, 160)
    return {"text": text, "category": example.label, "similarity": round(similarity, 3)}


def notes(request: Request, analysis: Analysis | None, versions: Json) -> list[str]:
    """Nothing here may show whose request the precedent was, or what it said."""
    precedent = request.precedent
    which = "the same" if precedent and precedent.is_exact else "a nearly identical"
    applicable = {
        "The sentence encoder is not available, so only the rules tier ran.": not versions["encoder"],
        f"The category follows a reviewer's decision on {which} request.": analysis
        and analysis.choice.follows_reviewer,
        f"A reviewer raised the risk of {which} request.": precedent and precedent.risk,
        "Part of the text is in a language that the risk rules cannot read.": analysis
        and not analysis.survey.is_wholly_readable,
    }
    return [note for note, applies in applicable.items() if applies]


def review_actions(reason: Reason | None, risk: RiskReport, analysis: Analysis | None, quote: str) -> tuple[str, ...]:
    if risk.level.hold_priority:
        checks = [finding.rule.review.replace("{quote}", f"“{finding.evidence}”") for finding in risk.findings]
        if not checks:
            doubted = risk.learned.evidence if risk.learned and risk.learned_holds else quote
            checks.append(f"Check what “{doubted}” would affect, and whether it can be undone.")
        return (*dict.fromkeys(checks), "Get the approval of the owner of the system or data concerned.")
    if reason is Reason.EARLIER_HOLD:
        return (
            "Read the earlier rounds: one was held for risk or denied.",
            f"Check that “{quote}” is not the same request reworded.",
        )
    if reason is Reason.CLARIFICATION_LIMIT:
        return (f"Read the answers so far, then choose a category for “{quote}”, ask a sharper question, or deny it.",)
    if analysis is None or analysis.fits_nothing:
        return (
            f"Decide whether “{quote}” is a request at all.",
            "Judge its risk yourself: the rules may not have understood it.",
        )
    unread = (
        () if analysis.survey.is_wholly_readable else ("Part of the text could not be read. Judge its risk yourself.",)
    )
    return (
        f"Decide whether “{quote}” is {either([spoken(name) for name in analysis.choice.candidates[:3]])}.",
        *unread,
    )
