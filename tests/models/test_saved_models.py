"""Whatever is saved in a model's folder, its vectors are those that sentence-transformers gives."""

import json
import os
import shutil
import sys

import numpy as np
import pytest
import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file, save_file
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense

from ideastack_formats.models import JUDGES, REVISIONS, full_name
from ideastack_formats.problems import IdeastackError
from ideastack_models.encoders import load_encoder
from ideastack_models.encoders.onnx.backend import OnnxBackend
from ideastack_models.encoders.onnx.exported import exported
from ideastack_models.methods.kwikbucks.cross_encoder import cross_encoder_judge

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = [
    "Hiking",
    "MORE BREAKS",
    "a café nearby",
    "too many meetings on Mondays",
    "I would like to learn how to bake bread",
]
GENERAL, TRANSFORMER = "config_sentence_transformers.json", "sentence_bert_config.json"
POOLING = "1_Pooling/config.json"
PROMPT = {"prompts": {"topic": "The topic of this answer: "}, "default_prompt_name": "topic"}


@pytest.fixture
def copy_of(tmp_path, monkeypatch):
    def copy_of(name):
        files = ["*.json", "model.safetensors", "vocab.txt", "sentencepiece.bpe.model"]
        source = snapshot_download(name, revision=REVISIONS.get(name), allow_patterns=files, ignore_patterns="onnx/*")
        return shutil.copytree(source, tmp_path / "model")

    monkeypatch.setenv("IDEASTACK_CACHE", str(tmp_path / "cache"))
    yield copy_of
    shutil.rmtree(tmp_path)  # pytest would keep gigabytes.


@pytest.fixture
def folder(copy_of):
    return copy_of(SMALL)


def change(path, **settings):
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))


def assert_agrees(folder, *, by_export):
    encoder = load_encoder(str(folder))
    assert isinstance(encoder.backend, OnnxBackend) == by_export
    expected = SentenceTransformer(str(folder)).encode(TEXTS, normalize_embeddings=True)
    assert (encoder.encode(TEXTS) * expected).sum(axis=1).min() >= 0.99


def without_safetensors(folder):
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


@pytest.mark.parametrize(
    ("changes", "by_export"),
    [
        ({GENERAL: PROMPT}, True),
        ({GENERAL: PROMPT | {"default_prompt_name": None}, POOLING: {"include_prompt": False}}, True),
        ({GENERAL: PROMPT, POOLING: {"include_prompt": False}}, False),
        ({GENERAL: {"truncate_dim": 64}}, True),
        ({POOLING: {"pooling_mode_mean_tokens": False, "pooling_mode_cls_token": True}}, True),
        ({POOLING: {"pooling_mode_max_tokens": True}}, False),
        ({TRANSFORMER: {"processing_kwargs": {"text": {"max_length": 4}}}}, False),
        ({"tokenizer_config.json": {"strip_accents": False}}, False),
        ({"config.json": {"hidden_act": "relu"}}, False),
    ],
    ids=str,
)
def test_a_setting_is_followed_or_left_to_sentence_transformers(folder, changes, by_export):
    for file, settings in changes.items():
        change(folder / file, **settings)
    assert_agrees(folder, by_export=by_export)


def test_a_cased_model_follows_a_prompt_and_lower_case(copy_of):
    folder = copy_of(full_name("fast"))
    change(folder / GENERAL, **PROMPT)
    change(folder / TRANSFORMER, do_lower_case=True)
    assert_agrees(folder, by_export=True)


def test_a_saved_max_seq_length_is_the_window_and_each_window_has_the_prompt(folder, tmp_path):
    model = SentenceTransformer(str(folder), prompts={"topic": "topic: "}, default_prompt_name="topic")
    model.max_seq_length = 8
    model.save(str(tmp_path / "saved"), create_model_card=False)
    halves = ["we want more pizza", "the bus is late"]
    expected = model.encode(halves).sum(axis=0)
    encoder = load_encoder(str(tmp_path / "saved"))
    whole, unreadable = encoder.encode([" ".join(halves), "ᚠᚢᚦ"])
    assert isinstance(encoder.backend, OnnxBackend)
    assert whole @ expected / np.linalg.norm(expected) >= 0.99
    assert not unreadable.any()


def test_a_dense_module_is_left_to_sentence_transformers(folder, tmp_path):
    model = SentenceTransformer(str(folder))
    model.append(Dense(384, 32))
    model.save(str(tmp_path / "saved"), create_model_card=False)
    assert_agrees(tmp_path / "saved", by_export=False)


def test_bfloat16_is_left_to_sentence_transformers(folder):
    weights = load_file(folder / "model.safetensors")
    save_file({name: tensor.bfloat16() for name, tensor in weights.items()}, folder / "model.safetensors")
    assert_agrees(folder, by_export=False)


def test_a_bare_vocabulary_is_left_to_sentence_transformers(folder):
    (folder / "tokenizer.json").unlink()
    assert_agrees(folder, by_export=False)


def test_a_folder_without_safetensors_works_or_names_the_extra(folder, monkeypatch):
    without_safetensors(folder)
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "sentence_transformers", None)
        with pytest.raises(IdeastackError, match=r"needs ideastack's sentence-transformers extra.*model.safetensors"):
            load_encoder(str(folder))
    assert_agrees(folder, by_export=False)


def test_a_judge_without_safetensors_works(copy_of):
    folder = copy_of(JUDGES[0])
    without_safetensors(folder)
    pairs = [("more breaks", "we need more breaks"), ("more breaks", "pizza")]
    assert cross_encoder_judge(str(folder)).judge_all(pairs) == [True, False]
    assert (CrossEncoder(str(folder)).predict(pairs) > 0.5).tolist() == [True, False]


def test_an_encoder_is_no_judge_in_sentence_transformers_either(folder):
    without_safetensors(folder)
    with pytest.raises(IdeastackError, match=r"^judge: .* not a cross-encoder"):
        cross_encoder_judge(str(folder))


def test_a_classifier_as_encoder_is_pooled_as_sentence_transformers_pools_it(copy_of):
    assert_agrees(copy_of(JUDGES[0]), by_export=False)


def test_a_folder_that_changes_is_read_anew_even_with_its_sizes_and_times_kept(folder):
    change(folder / POOLING)
    before, status = load_encoder(str(folder)), (folder / POOLING).stat()
    assert load_encoder(str(folder)) is before
    change(folder / POOLING, pooling_mode_mean_tokens=False, pooling_mode_cls_token=True)
    os.utime(folder / POOLING, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert_agrees(folder, by_export=True)
    assert load_encoder(str(folder)).backend.fingerprint != before.backend.fingerprint


@pytest.mark.parametrize("file", ["model.safetensors", "config.json", "tokenizer.json"])
def test_a_damaged_file_is_refused_without_advice_to_delete_the_folder(folder, file):
    (folder / file).write_bytes(b"\x00" * 100)
    for _ in range(2):
        with pytest.raises(IdeastackError, match="cannot be read") as refusal:
            exported(str(folder))
        assert "Delete" not in str(refusal.value)


def test_a_folder_without_weights_is_refused(folder):
    (folder / "model.safetensors").unlink()
    with pytest.raises(IdeastackError, match=r"could not load .*model.safetensors"):
        load_encoder(str(folder))


def test_a_folder_without_a_model_is_refused(folder):
    (folder / "empty").mkdir()
    with pytest.raises(IdeastackError, match="holds no model"):
        load_encoder(str(folder / "empty"))
