"""Tiny random models of many families."""

import io
import json

import torch
import transformers as hf
from making import T5_SMALL

TEMPLATE = (
    "{% for message in messages %}<|endoftext|>{{ message.role }}\n{{ message.content }}\n{% endfor %}"
    "<|endoftext|>assistant\n"
)
_STACKS = {
    f"{stack}_{name}": size
    for stack in ("encoder", "decoder")
    for name, size in (("layers", 2), ("attention_heads", 2), ("ffn_dim", 32))
}
_SIZES = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
_GPT2_ENDS = dict.fromkeys(("pad_token_id", "eos_token_id", "bos_token_id"), 50256)
_LLAMA = _SIZES | _GPT2_ENDS | {"vocab_size": 50257, "num_key_value_heads": 1, "head_dim": 8, "initializer_range": 0.2}


def _gpt2(template=None, **options):
    return hf.AutoTokenizer.from_pretrained("distilbert/distilgpt2", chat_template=template, **options)


def _sentencepiece(folder):
    """A vocabulary of little more than letters, for the tokenizers that are written in Python."""
    import sentencepiece

    model, text = io.BytesIO(), ["The quick brown fox jumps at a lazy dog, We SAID: I'm Going. vow"] * 9
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(text), model_writer=model, vocab_size=70, hard_vocab_limit=False, minloglevel=2
    )
    (folder / "pieces").write_bytes(model.getvalue())
    pieces = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    names = dict.fromkeys(["<s>", "<pad>", "</s>", "<unk>", *map(pieces.id_to_piece, range(len(pieces)))])
    (folder / "names").write_text(json.dumps({name: number for number, name in enumerate(names)}))
    return str(folder / "pieces"), str(folder / "names")


def _marian(folder):
    pieces, names = _sentencepiece(folder)
    tokenizer = hf.MarianTokenizer(pieces, pieces, names)
    config = hf.MarianConfig(
        vocab_size=len(tokenizer),
        d_model=16,
        pad_token_id=1,
        eos_token_id=2,
        forced_eos_token_id=2,
        decoder_start_token_id=1,
        **_STACKS,
    )
    return config, tokenizer


def _m2m100(folder):
    pieces, names = _sentencepiece(folder)
    return hf.M2M100Config(vocab_size=200, d_model=16, **_STACKS), hf.M2M100Tokenizer(names, pieces, "en", "en")


def _bert_to_bert(_):
    stacks = hf.BertConfig(**_SIZES), hf.BertConfig(**_SIZES)
    config = hf.EncoderDecoderConfig.from_encoder_decoder_configs(
        *stacks, decoder_start_token_id=101, pad_token_id=0, eos_token_id=102
    )
    return config, hf.AutoTokenizer.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")


def _like_bart(config, **more):
    sizes = {"vocab_size": 50257, "d_model": 16, "decoder_start_token_id": 50256}
    return lambda _: (config(**sizes, **_STACKS, **_GPT2_ENDS, **more), _gpt2(pad_token="<|endoftext|>"))


_T5 = {"d_model": 16, "d_kv": 4, "d_ff": 32, "num_layers": 2, "num_heads": 2, "decoder_start_token_id": 0}
_PAD = {"pad_token_id": 0}
_PROPHET = {f"num_{stack}_{part}": 2 for stack in ("encoder", "decoder") for part in ("layers", "attention_heads")}

FAMILIES = {
    "t5": lambda _: (hf.T5Config(**_T5), hf.AutoTokenizer.from_pretrained(T5_SMALL)),
    "bart": _like_bart(hf.BartConfig, forced_eos_token_id=50256, init_std=0.3),
    "marian": _marian,
    "byt5": lambda _: (hf.T5Config(vocab_size=384, **_T5), hf.ByT5Tokenizer()),
    "m2m100": _m2m100,
    "blenderbot": _like_bart(hf.BlenderbotConfig),
    "bert-to-bert": _bert_to_bert,
    "t5gemma": lambda _: (
        hf.T5GemmaConfig(encoder=_LLAMA | _PAD, decoder=_LLAMA | _PAD, vocab_size=50257, **_GPT2_ENDS | _PAD),
        _gpt2(pad_token="<|endoftext|>"),
    ),
    "led": _like_bart(hf.LEDConfig, attention_window=8, max_encoder_position_embeddings=256),
    "prophetnet": lambda _: (
        hf.ProphetNetConfig(hidden_size=16, encoder_ffn_dim=32, decoder_ffn_dim=32, **_PROPHET),
        hf.AutoTokenizer.from_pretrained("sentence-transformers/all-MiniLM-L6-v2"),
    ),
    "llama": lambda _: (hf.LlamaConfig(**_LLAMA), _gpt2(TEMPLATE)),
    "gemma": lambda _: (hf.Gemma2Config(**_LLAMA, sliding_window=32), _gpt2(TEMPLATE)),
    "gpt2": lambda _: (hf.GPT2Config(n_embd=16, n_layer=2, n_head=2, n_positions=128, initializer_range=0.2), _gpt2()),
}


def tiny(family, root):
    """The model's folder, made on first need."""
    if not (folder := root / family).exists():
        folder.mkdir(parents=True)
        config, tokenizer = FAMILIES[family](folder)
        torch.manual_seed(0)
        loader = hf.AutoModelForSeq2SeqLM if config.is_encoder_decoder else hf.AutoModelForCausalLM
        loader.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    return str(folder)
