"""`sluice-mcp`: a proxy that submits each tool call on its way to an MCP server."""
