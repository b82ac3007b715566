"""People's part in deciding held requests: the console, its notices, and what is learned from their decisions."""
