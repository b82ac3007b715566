"""The outbox: putting messages on queues, and delivering them by webhook or to a consumer that pulls."""
