"""What the earlier calls of an agent's session have set up, and how that changes what a later call means."""
