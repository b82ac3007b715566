"""What doing it would do: commands, SQL, tool calls and worded requests, each read as operations."""
