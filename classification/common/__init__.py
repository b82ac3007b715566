"""Small tools that know nothing of requests: errors, files, the network and SQL."""
