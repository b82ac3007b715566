"""What one command would do: a handler for each family of programs that needs code, and tables for the rest."""
