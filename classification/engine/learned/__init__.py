"""The fitted models, and the cache that keeps them."""
