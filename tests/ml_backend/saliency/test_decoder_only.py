"""Decoder-only models, held to Captum run one word at a time on the unmodified model and the whole prompt."""

import pytest
import torch
from captum.attr import InputXGradient, IntegratedGradients, Saliency
from models import tiny
from transformers import AutoModelForCausalLM

from converters.records.pairs import Pair
from converters.text.words import words
from ml_backend.saliency import methods
from ml_backend.saliency.example import Example
from ml_backend.saliency.table import saliency
from ml_backend.systems.decoder_only import DecoderOnly

pytestmark = pytest.mark.slow

PAIRS = [
    Pair(id="1", complex="The café in Łódź was subsequently reopened.", simple="The bistro then re-opened."),
    Pair(id="2", complex='"Depart now," he exclaimed.', simple="Go, he said."),
]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("decoders")


def by_definition(name, simplifier, pair, method):
    model = AutoModelForCausalLM.from_pretrained(name, attn_implementation="eager").eval()
    example, embed = Example.of(simplifier, pair), model.get_input_embeddings()
    source, target = torch.tensor([example.source_ids]), torch.tensor([example.target_ids])
    blank = source.clone()
    blank[0, [at for pieces in example.source_words.values() for at in pieces]] = simplifier.padding

    def run(inputs, **options):
        return model(inputs_embeds=torch.cat([inputs, embed(target).expand(len(inputs), -1, -1)], dim=1), **options)

    tables = []
    for positions in example.changed_words.values():
        writing = torch.tensor(positions) + source.shape[1] - 1

        def log_probability(inputs, writing=writing, written=target[0, positions]):
            return run(inputs, logits_to_keep=writing).logits.log_softmax(-1)[:, range(len(written)), written].sum(-1)

        inputs = embed(source).detach().requires_grad_()
        if method == "cross-attention":
            pieces = torch.cat(run(inputs, output_attentions=True).attentions).mean(dim=(0, 1))[writing].sum(0)
        elif method == "integrated-gradients":
            pieces = IntegratedGradients(log_probability).attribute(inputs, embed(blank))[0].norm(dim=-1)
        else:
            captum = InputXGradient if method == "input-x-gradient" else Saliency
            pieces = captum(log_probability).attribute(inputs)[0].norm(dim=-1)
        sums = {word.span: pieces[at].sum().item() for word, at in example.source_words.items()}
        tables.append(pytest.approx({span: score / sum(sums.values()) for span, score in sums.items()}, abs=1e-4))
    return tables


@pytest.mark.parametrize("method", methods.METHODS)
@pytest.mark.parametrize(("family", "prompt"), [("llama", None), ("gemma", "{} Simpler?"), ("gpt2", "{} Simpler:")])
def test_equal_to_captum_and_only_the_sentence_ranks(root, monkeypatch, family, prompt, method):
    monkeypatch.setattr(methods, "INTEGRATION_STEPS", (50,))
    simplifier = DecoderOnly.load(tiny(family, root), prompt, "cpu")
    assert (simplifier.having_read((1, 2)) is None) == (family == "gemma")  # whose window slides
    for pair, table in zip(PAIRS, saliency(simplifier, PAIRS, method, ranked=None), strict=True):
        found = [{source.span: source.score for source in row.ranked} for row in table]
        assert found == by_definition(tiny(family, root), simplifier, pair, method)
        assert sorted(found[0]) == [word.span for word in words(pair.complex)]


def test_a_real_chat_model_writes_and_looks_at_the_word_it_replaces():
    simplifier = DecoderOnly.load("HuggingFaceTB/SmolLM2-135M-Instruct")
    source = "The council purchased ten red bicycles for its staff in May."
    pair = Pair(id="1", complex=source, simple=source.replace("purchased", "bought"))
    assert saliency(simplifier, [pair])[0][0].ranked[0].word == "purchased"
    [output] = simplifier.generate([pair])
    assert output.finished
    assert "council" in output.text
