"""The trained model, what a policy's own examples add to it, and the cache that keeps both."""
