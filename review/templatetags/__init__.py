"""Template filters for the console and the admin."""
