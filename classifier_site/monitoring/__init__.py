"""What an operator's monitoring reads: `/healthz` and `/metrics`."""
