"""What happens to a held request before anybody decides it: holds, expiry and the background tiers."""
