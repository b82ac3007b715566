"""From an admitted submission to the row that will store it and the request that the engine is asked."""
