"""What `serve` does."""
