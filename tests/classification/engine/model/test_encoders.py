import json
import shutil

import numpy as np
import onnxruntime
import pytest
from django.core.exceptions import ImproperlyConfigured

from classification.engine import arrays
from classification.engine.model import encoder, expert, heads, small_graph
from classification.engine.model.encoder import Encoder, EncoderUnavailable, Tokens
from classification.engine.policy.definition import POLICIES, TRAINED, samples
from classification.policies import model_files


@pytest.mark.parametrize("text", ["Why?", "The export stops halfway through a large file. " * 30])
def test_with_an_empty_adapter_our_graph_encodes_as_the_hubs_does(text):
    hubs = (model_files.encoder_folder() / encoder.MODEL_FILE).read_bytes()
    tokens = Tokens(model_files.encoder_folder() / encoder.TOKENIZER_FILE)
    weights = small_graph.weights_of(hubs)
    empty = {name: weights.get(name, 0 * array) for name, array in arrays.load(TRAINED / "adapter.npz").items()}
    ours = Encoder(small_graph.build(hubs, empty), tokens, "").encode(text).meaning

    ids = np.array([tokens(text)])
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    theirs = onnxruntime.InferenceSession(hubs).run(None, inputs)[0][0].mean(axis=0)
    # The two round to int8 in different places.
    assert float(ours @ theirs / np.linalg.norm(theirs)) > 0.95


def test_the_expert_reads_the_category_and_leaves_danger_to_the_small_model(settings):
    settings.EXPERT = ""
    model_files.download_expert()
    model, small = model_files.expert_model(), model_files.trained_model()
    text = "Since this morning's merge the checkout page is blank and the console shows a TypeError. Any idea why?"
    scores = model.in_full(text, model.by_words(text))
    assert heads.CATEGORIES[scores.categories.argmax()] == "DEBUGGING"
    assert scores.categories.sum() == pytest.approx(1, abs=1e-4)
    assert scores.danger == small.in_full(text, small.by_words(text)).danger
    assert scores.meaning.shape == (768,)


def test_damaged_files_of_the_expert_give_a_reason_and_leave_no_graph(tmp_path):
    (tmp_path / expert.MODEL_FILE).write_text("cut short")
    shutil.copy(model_files.encoder_folder() / encoder.TOKENIZER_FILE, tmp_path)
    with pytest.raises(EncoderUnavailable, match=r"cannot be loaded: .*header"):
        expert.load(model_files.trained_model(), tmp_path, TRAINED, tmp_path / "cache")
    assert not list(tmp_path.glob("cache/*.onnx"))


def test_a_teams_own_weights_are_loaded_in_place_of_the_shipped_ones(settings, tmp_path):
    shutil.copy(TRAINED / "adapter.npz", tmp_path)
    own = dict(arrays.load(TRAINED / "heads.npz"))
    own["word_biases"][heads.CATEGORIES.index("PLANNING")] += 100
    np.savez(tmp_path / "heads.npz", **own)
    settings.TRAINED = str(tmp_path)
    scores = model_files.trained_model.__wrapped__().by_words("Fix the crash")
    assert heads.CATEGORIES[scores.categories.argmax()] == "PLANNING"


def test_a_folder_without_weights_is_refused_by_name(settings, tmp_path):
    settings.TRAINED = str(tmp_path)
    with pytest.raises(ImproperlyConfigured, match=r"SLUICE_TRAINED .* has no adapter\.npz"):
        model_files.trained_model.__wrapped__()


def test_every_shipped_sample_is_one_of_the_projects_own_examples():
    files = (POLICIES.parents[1] / "training" / "examples").glob("*.jsonl")
    written = {json.loads(line)["text"] for path in files for line in path.read_bytes().splitlines()}
    assert {sample.text for sample in samples()} <= written
