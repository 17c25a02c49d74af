import pytest

from converters.text.glossary import in_a_sentence, plain_name


@pytest.mark.parametrize(
    ("label", "name", "phrase"),
    [
        ("NNS", "noun", "a noun"),
        ("JJ", "adjective", "an adjective"),
        (r"ADJP\RB", "rest of a describing phrase", "the rest of a describing phrase"),
        ("VP/NP", "start of a verb phrase", "the start of a verb phrase"),
        ("WDT", "question word", "a question word"),
        (",", "punctuation", "punctuation"),
        ("FRAG", "words", "several words"),
        ("X/NP", "words", "several words"),
    ],
)
def test_a_label_in_plain_words(label, name, phrase):
    assert (plain_name(label), in_a_sentence(label)) == (name, phrase)
