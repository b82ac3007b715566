"""The ambiguity gate: saying whether a message is clear enough to route, and to which target."""
