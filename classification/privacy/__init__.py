"""What is kept of a request: masking its secrets, and finding the fields that quote it."""
