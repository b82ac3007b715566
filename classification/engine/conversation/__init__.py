"""A request among the turns and rounds before it: what it is about, and what a "yes" agrees to."""
