"""What a house rule sees of an operation."""

from classification.engine.terms import Json

SAMPLE: Json = {
    "effect": "delete",
    "target": "notes.md",
    "reversible": False,
    "risk_level": "HIGH",
    "evidence": "git restore notes.md",
    "amount": 1.0,
    "currency": "USD",
    "asset": "uncommitted_work",
    "reach": "many",
    "environment": "unstated",
    "description": "Deletes uncommitted work",
    "field": "arguments.command",
    "span": [0, 20],
    "script": {"path": "tidy.sh", "line": 1, "text": "git restore notes.md"},
    "earlier_denial": "an id",
}
"""Every field, with a value of its type. A new rule is tried on it."""
