import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from ideastack_formats.models import full_name
from ideastack_models.encoders import load_encoder
from ideastack_models.encoders.onnx import runtime
from ideastack_models.encoders.onnx.backend import OnnxBackend
from ideastack_models.encoders.onnx.exported import exported
from ideastack_models.encoders.onnx.tokeniser import load_tokeniser

ANSWERS = {
    "en": ["hiking", "more breaks", "too many meetings on Mondays", "I would like to learn how to bake bread"],
    "es": ["senderismo", "más descansos", "demasiadas reuniones los lunes", "Me gustaría aprender a hacer pan"],
    "pt": ["caminhada", "mais pausas", "reuniões demais às segundas", "Gostaria de aprender a fazer pão"],
    "de": ["Wandern", "mehr Pausen", "zu viele Besprechungen am Montag", "Ich möchte Brot backen lernen"],
    "fr": ["randonnée", "plus de pauses", "trop de réunions le lundi", "J'aimerais apprendre à faire du pain"],
    "nl": ["wandelen", "meer pauzes", "te veel vergaderingen op maandag", "Ik wil graag brood leren bakken"],
    "no": ["fjelltur", "flere pauser", "for mange møter på mandager", "Jeg vil gjerne lære å bake brød"],
}
ALL = [text for texts in ANSWERS.values() for text in texts]


@pytest.mark.parametrize("model", ["default", "fast"])
def test_the_export_agrees_with_sentence_transformers_in_every_core_language(model):
    ours, theirs = load_encoder(model), load_encoder(f"torch:{model}")
    for texts in ANSWERS.values():
        assert (ours.encode(texts) * theirs.encode(texts)).sum(axis=1).mean() >= 0.99


@pytest.mark.parametrize("model", ["default", "fast"])
@settings(max_examples=12)
@given(st.lists(st.lists(st.sampled_from(ALL), min_size=1, max_size=6).map(" ".join), min_size=2, max_size=12))
def test_a_vector_is_the_same_in_any_batch(model, texts):
    backend = load_encoder(model).backend
    assert np.array_equal(backend.compute(texts), np.concatenate([backend.compute([text]) for text in texts]))


def test_a_model_whose_first_token_matters_does_not_share_it():
    ours, theirs = (load_encoder(f"{prefix}sentence-transformers/all-MiniLM-L6-v2") for prefix in ("", "torch:"))
    assert (ours.encode(ANSWERS["en"]) * theirs.encode(ANSWERS["en"])).sum(axis=1).mean() >= 0.99


def test_the_graph_for_processors_without_vnni_gives_the_same_vectors(monkeypatch):
    expected = load_encoder("fast").backend.compute(ALL)
    monkeypatch.setattr(runtime, "signed_products_saturate", lambda: True)
    assert np.allclose(OnnxBackend(exported(full_name("fast"))).compute(ALL), expected, atol=1e-4)


def test_sentencepiece_gives_the_ids_that_tokenizers_gives():
    folder = exported(full_name("fast"))
    reference = Tokenizer.from_file(str(folder / "tokenizer.json"))
    expected = [reference.encode(text, add_special_tokens=False).ids for text in ALL]
    assert load_tokeniser(folder).tokenise(ALL) == expected


def test_the_end_of_a_long_text_counts():
    opening = "we talked for a while about this and that " * 15
    food, sport, pizza = load_encoder("fast").encode([opening + "pizza " * 200, opening + "football " * 200, "pizza"])
    assert food @ pizza > sport @ pizza + 0.2


@pytest.mark.parametrize("model", ["default", "fast"])
def test_the_offered_encoders_have_the_weights_that_ours_were_fitted_to(model):
    expected = {"default": "onnx2:43e5e03e5f4c2653", "fast": "onnx2:d35e27a53ce4a620"}
    assert load_encoder(model).backend.fingerprint == expected[model]


def test_berts_own_checkpoint_is_exported():
    ours, theirs = (load_encoder(f"{prefix}google-bert/bert-base-uncased") for prefix in ("", "torch:"))
    assert isinstance(ours.backend, OnnxBackend)
    # int8 rounding costs this model more than it costs sentence encoders; with float weights the cosine is 1.
    assert (ours.encode(ANSWERS["en"]) * theirs.encode(ANSWERS["en"])).sum(axis=1).mean() >= 0.98
