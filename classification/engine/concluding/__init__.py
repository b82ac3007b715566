"""From the analysis to a verdict: the decision table, and the explanation."""
