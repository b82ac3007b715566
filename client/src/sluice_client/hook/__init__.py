"""`sluice-hook`: the pre-tool hook of coding agents."""
