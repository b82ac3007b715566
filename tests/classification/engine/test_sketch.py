import numpy as np

from classification.engine.learned import sketch
from classification.engine.risk.suspicion import SETTINGS


def test_the_sketch_votes_as_reading_every_example_would(engine):
    arrays = engine.risk.models[0].arrays
    everything = sketch.joined(arrays["vectors"], SETTINGS)
    assert arrays["sketch"].size < everything.size / 4
    for text in ("Empty the customer bucket", "Explain how the cache is warmed", "Bake a lemon cake"):
        vectors = engine.encoder.encode(text)
        similarities = everything @ sketch.joined(vectors, SETTINGS)
        votes, closest = sketch.compare(arrays, vectors, SETTINGS)
        assert np.allclose(votes, sketch.closeness(similarities, SETTINGS) @ arrays["example_weights"], atol=0.03)
        assert similarities.argmax() in closest
