"""The saved queries that come with Sluice."""

BUILT_IN = {
    "Commonest categories, last 24 hours": {
        "dataset": "classifications",
        "filters": [{"field": "category", "operator": "is not", "value": ""}],
        "group_by": ["category"],
        "last_hours": 24,
    },
    "Mean confidence by category": {
        "dataset": "classifications",
        "filters": [{"field": "category", "operator": "is not", "value": ""}],
        "group_by": ["category"],
        "measures": [{"function": "mean", "field": "confidence"}, {"function": "count"}],
        "last_hours": 24 * 30,
    },
    "Escalation rate, last 7 days": {
        "dataset": "classifications",
        "filters": [{"field": "enforced", "operator": "is", "value": True}],
        "group_by": ["day"],
        "measures": [{"function": "share", "field": "escalated"}, {"function": "count"}],
        "last_hours": 24 * 7,
    },
}
