"""The figures and charts on the Insights page."""
