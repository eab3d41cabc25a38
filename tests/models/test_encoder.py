import numpy as np
import onnx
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


def products(model):
    graph = onnx.load(exported(full_name(model)) / "graph.onnx").graph
    constants = {constant.name: constant for constant in graph.initializer}
    nodes = (node for node in graph.node if node.op_type == "MatMulIntegerToFloat")
    return (onnx.numpy_helper.to_array(constants[node.input[1]]) for node in nodes)


@pytest.mark.parametrize("model", ["default", "fast"])
def test_no_product_can_saturate_on_a_processor_without_vnni(model):
    for weights in products(model):
        pairs = weights.reshape(-1, 2, weights.shape[1]).astype(np.int32)
        assert 255 * pairs.clip(0).sum(axis=1).max() <= np.iinfo(np.int16).max
        assert 255 * pairs.clip(max=0).sum(axis=1).min() >= np.iinfo(np.int16).min


@pytest.mark.parametrize("rows", [1, 2, 40])
def test_this_processors_product_is_the_exact_one_that_vnni_gives(rows):
    for weights in products("fast"):
        worst = [255 * (weights[:, :rows].T > 0), 255 * (weights[:, :rows].T < 0), np.full((rows, len(weights)), 255)]
        node = onnx.helper.make_node("MatMulInteger", ["tokens", "weights"], ["product"])
        tokens = onnx.helper.make_tensor_value_info("tokens", onnx.TensorProto.UINT8, None)
        product = onnx.helper.make_tensor_value_info("product", onnx.TensorProto.INT32, None)
        constant = onnx.numpy_helper.from_array(weights, "weights")
        graph = onnx.helper.make_graph([node], "product", [tokens], [product], [constant])
        model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 21)], ir_version=10)
        session = runtime.onnxruntime.InferenceSession(model.SerializeToString())
        for activations in worst:
            [found] = session.run(None, {"tokens": activations.astype(np.uint8)})
            assert np.array_equal(found, activations.astype(float) @ weights)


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
    expected = {"default": "onnx2:33b0553ea584737b", "fast": "onnx2:bbd551f05df283dd"}
    assert load_encoder(model).backend.fingerprint == expected[model]


def test_berts_own_checkpoint_is_exported():
    ours, theirs = (load_encoder(f"{prefix}google-bert/bert-base-uncased") for prefix in ("", "torch:"))
    assert isinstance(ours.backend, OnnxBackend)
    # int8 rounding costs this model more than it costs sentence encoders; with float weights the cosine is 1.
    assert (ours.encode(ANSWERS["en"]) * theirs.encode(ANSWERS["en"])).sum(axis=1).mean() >= 0.98
