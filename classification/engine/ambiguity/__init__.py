"""Whether a request can be acted on as it stands."""
