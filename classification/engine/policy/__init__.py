"""A policy is data: categories, vocabulary, risk rules, weights and thresholds."""
