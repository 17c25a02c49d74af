import pytest
import torch
from making import T5_SMALL

from converters.records.pairs import Pair
from converters.text.rules import parse_side
from ml_backend.explainer import UNPARSED, Explainer
from ml_backend.options import Options
from ml_backend.syntax.parser import restore_t5_special_tokens
from ml_backend.syntax.slots import Matcher


def test_projection(parser):
    [parse] = parser.parse(["The dog has eaten the food that she left."])
    assert parse.bracketed() == (
        "(S (NP (DT The) (NN dog)) (VP (VBZ has) (VP (VBN eaten) (NP (NP (DT the) (NN food)) "
        "(SBAR (WHNP (WDT that)) (S (NP (PRP she)) (VP (VBD left))))))) (. .))"
    )


@pytest.mark.parametrize(
    ("side", "expected"),
    [
        ("to [NP,1]", [["to", "the park"]]),
        ("[PP/NP,1] the", [["to", "the"]]),
        (r"to [PP\IN,1]", [["to", "the park"]]),
        ("[VP/PP,1] [PP/NN,2] park", [["walked", "to the", "park"]]),
        ("walked [NP,1]", []),
        ("[VP/NP,1] to", []),
    ],
)
def test_slots(parser, side, expected):
    [parse] = parser.parse(["She walked to the park."])
    assert [[parse.quote(part) for part in match] for match in Matcher(parse).matches(parse_side(side))] == expected


@pytest.fixture(scope="module")
def benepar_model(tmp_path_factory, tiny_models):
    """A random parser in the layout of benepar's releases, with room for 12 words."""
    from benepar.nkutil import HParams
    from benepar.parse_chart import ChartParser
    from transformers import AutoConfig, AutoTokenizer

    restore_t5_special_tokens()
    sizes = {
        "d_model": 16,
        "num_heads": 2,
        "d_kv": 4,
        "d_ff": 16,
        "num_layers": 1,
        "d_label_hidden": 8,
        "encoder_max_len": 14,
    }
    dropouts = {f"{name}_dropout": 0 for name in ("morpho_emb", "relu", "residual", "attention")}
    switches = {
        "use_chars_lstm": False,
        "use_pretrained": True,
        "use_encoder": True,
        "predict_tags": False,
        "force_root_constituent": True,
    }
    torch.manual_seed(0)
    parser = ChartParser(
        {},
        {"": 0, "S": 1, "NP": 2, "S::VP": 3},
        None,
        HParams(pretrained_model=tiny_models["t5"], **sizes, **dropouts, **switches),
    )
    folder = tmp_path_factory.mktemp("benepar") / "tiny"
    AutoConfig.from_pretrained(tiny_models["t5"], benepar=None).save_pretrained(folder)
    config = AutoConfig.from_pretrained(folder)
    config.benepar = parser.config
    config.save_pretrained(folder)
    AutoTokenizer.from_pretrained(T5_SMALL).save_pretrained(folder)
    torch.save(parser.state_dict(), folder / "benepar_model.bin")
    return folder


def test_benepar_parses_and_a_sentence_beyond_it_keeps_its_lexical_choices(benepar_model):
    long = "The council purchased ten red bicycles and twelve green scooters for its tired staff in the spring."
    pairs = [
        Pair(id="1", complex="We purchased it.", simple="We bought it."),
        Pair(id="2", complex=long, simple=long.replace("purchased", "bought")),
    ]
    parsed, unparsed = Explainer(Options(benepar=benepar_model)).explain(pairs)
    assert parsed.made_by.parser == "benepar:tiny"
    assert parsed.trees[0].startswith(("(S", "(NP"))
    assert (unparsed.trees, unparsed.notes) == (None, (UNPARSED,))
    assert unparsed.candidates[0].rule == "purchased → bought"
