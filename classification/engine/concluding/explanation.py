"""Saying why: the evidence behind a verdict, and what a reviewer should check."""

from classification.engine.ambiguity.questions import either
from classification.engine.analysis.record import Analysis
from classification.engine.category.cues import Cues
from classification.engine.reading.clauses import Reading, at_both_ends
from classification.engine.reading.text import shorten
from classification.engine.risk.house_rules import RuleMatches
from classification.engine.risk.report import RiskReport
from classification.engine.terms import Json, Reason, spoken
from classification.engine.verdict import Request

MOST_MATCHES = 30


def of_risk(request: Request, risk: RiskReport, matches: RuleMatches, versions: Json) -> Json:
    """The whole explanation of a tool call, and the start of a worded request's."""
    spans = [rated.operation.evidence.span for rated in risk.holding if rated.operation.evidence.field == "text"]
    marked = list(dict.fromkeys(filter(None, spans)))[:MOST_MATCHES]
    raised = request.precedent and request.precedent.risk
    return {
        "matches": [_match(request.text[start:end], start, end, "risk") for start, end in marked],
        "is_readable": True,
        "category_scores": {},
        "asks": [],
        "nearest_examples": [],
        "tie_break": None,
        "confidence": None,
        "complexity": None,
        "risk": risk.explain(),
        "house_rules": matches.explain(),
        "versions": versions,
        "notes": [f"A reviewer raised the risk of {_which(request)} request."] if raised else [],
    }


def of_words(request: Request, analysis: Analysis, matches: RuleMatches, cues: Cues, versions: Json) -> Json:
    choice, explained = analysis.choice, of_risk(request, analysis.risk, matches, versions)
    notes = {
        "The sentence encoder is not available, so only the rules tier ran.": not versions["encoder"],
        f"The category follows a reviewer's decision on {_which(request)} request.": choice.follows_reviewer,
        "Part of the text is in a language that the risk rules cannot read.": not analysis.is_readable,
    }
    return explained | {
        "matches": [*explained["matches"], *_cue_matches(analysis.reading, cues)][:MOST_MATCHES],
        "is_readable": analysis.is_readable,
        "category_scores": choice.scores,
        "asks": [{"text": job.quote, "category": job.category, "probability": job.probability} for job in choice.jobs],
        "nearest_examples": [
            {"text": shorten(example.text, 160), "category": example.label, "similarity": round(near, 3)}
            for example, near in choice.whole.nearest
            # A private example is one client's request. Even its similarity score would reveal it to other clients.
            if example.label in choice.scores and not example.is_private
        ],
        "tie_break": choice.tie and choice.tie.explain(),
        "confidence": analysis.confidence.explain(),
        "complexity": analysis.size.explain(),
        "notes": [*(note for note, applies in notes.items() if applies), *explained["notes"]],
    }


def review_actions(reason: Reason | None, risk: RiskReport, matches: RuleMatches, quote: str) -> tuple[str, ...]:
    """What a reviewer should check, for a hold by risk, a house rule, an earlier round or a timeout."""
    checks = [
        f"The house rule “{fired.rule.name}” could not be applied, because {fired.error}. "
        f"It might {fired.rule.then} this request, so decide in its place."
        if fired.error
        else fired.rule.message or f"Check “{quote}” against the house rule “{fired.rule.name}”."
        for fired in matches.fired
        if fired.then == "hold"
    ]
    if matches.risk_left.hold_priority:
        by_rules = [rule.review.replace("{quote}", f"“{operation.evidence.quote}”") for rule, operation in risk.ruled]
        checks += by_rules or [f"Check what “{quote}” would affect, and whether it can be undone."]
        checks.append("Get the approval of the owner of the system or data concerned.")
    if reason is Reason.EARLIER_HOLD:
        checks.append("Read the earlier rounds: one was held for risk or denied.")
        checks.append(f"Check that “{quote}” is not the same request reworded.")
    if reason is Reason.TIMEOUT_FALLBACK:
        checks.append(f"There was no time to read all of “{quote}”. Judge its risk yourself.")
    return tuple(dict.fromkeys(checks))


def review_actions_for_doubt(reason: Reason | None, analysis: Analysis) -> tuple[str, ...]:
    quote = analysis.quote
    if reason is Reason.CLARIFICATION_LIMIT:
        return (f"Read the answers so far, then choose a category for “{quote}”, ask a sharper question, or deny it.",)
    if analysis.fits_nothing:
        return (
            f"Decide whether “{quote}” is a request at all.",
            "Judge its risk yourself: the rules may not have understood it.",
        )
    choose = f"Decide whether “{quote}” is {either([spoken(name) for name in analysis.choice.candidates[:3]])}."
    return (
        (choose,) if analysis.is_readable else (choose, "Part of the text could not be read. Judge its risk yourself.")
    )


def _cue_matches(reading: Reading, cues: Cues) -> list[Json]:
    """The categories' keywords and verbs in the submitted text, with their character offsets."""
    found = [
        (clause, hit, kind, name)
        for clause in at_both_ends(reading.prose, 12)
        for kind, hits in (("action_verb", filter(None, [cues.verb_of(clause)])), ("keyword", cues.keywords_in(clause)))
        for hit in hits
        for name in sorted(hit.tags)
    ]
    return [
        _match(clause.phrase(hit.start, hit.end), *reading.offsets(clause, hit.start, hit.end), kind, hit.phrase, name)
        for clause, hit, kind, name in found[:MOST_MATCHES]
    ]


def _match(phrase: str, start: int, end: int, kind: str, keyword: str | None = None, name: str | None = None) -> Json:
    return {"phrase": phrase[:200], "start": start, "end": end, "kind": kind, "keyword": keyword, "category": name}


def _which(request: Request) -> str:
    return "the same" if request.precedent and request.precedent.is_exact else "a nearly identical"
