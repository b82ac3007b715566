"""Making teams, policies, clients and destinations match a YAML file, for `sluice apply`."""
