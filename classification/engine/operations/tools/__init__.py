"""What a tool call would do, for each kind of tool."""
