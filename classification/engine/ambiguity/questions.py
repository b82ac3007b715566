"""Questions back to the requester. Each is one sentence, and names the request's own words."""

from collections.abc import Sequence

from classification.engine.category.choice import Job
from classification.engine.reading.clauses import Clause, ClauseRole
from classification.engine.terms import spoken
from classification.engine.verdict import Contradiction, Reference


def about_contradiction(found: Contradiction) -> str:
    return f"Which should hold, “{found.element_a}” or “{found.element_b}”?"


def about_reference(found: Reference) -> str:
    if found.candidates:
        return f"Does “{found.reference}” mean {either([f'“{candidate}”' for candidate in found.candidates])}?"
    return f"What does “{found.reference}” refer to?"


def between_jobs(jobs: Sequence[Job]) -> str:
    return f"Which should be done first, {either([f'“{job.quote}”' for job in jobs])}?"


def between_alternatives(jobs: Sequence[Job]) -> str:
    return f"Which do you want, {either([f'“{job.quote}” ({spoken(job.category)})' for job in jobs])}?"


def between_categories(quote: str, categories: Sequence[str]) -> str:
    return f"Is “{quote}” a matter of {either([spoken(name) for name in categories])}?"


def for_a_task(quote: str) -> str:
    return f"“{quote}” seems to ask for nothing, so is there something that you would like done?"


def for_action(quote: str) -> str:
    return f"What would you like done about “{quote}”?"


def for_scope(clause: Clause, *, has_object: bool) -> str:
    if clause.role is ClauseRole.QUESTION:
        return f"What is the question “{clause.quote}” about?"
    if clause.verb and not has_object:
        return f"What would you like to “{clause.phrase(clause.verb.start, clause.verb.end).lower()}”?"
    return f"What exactly should “{clause.quote}” apply to?"


def for_restatement(quote: str) -> str:
    return f"Could you say in a sentence or two what you need done about “{quote}”?"


def either(options: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))
