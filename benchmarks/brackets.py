"""Labelled bracket F1 of the parser in use against `treebank/gum-test.ptb`, given the treebank's tokens.

As in evalb, punctuation is left out of spans, function tags are dropped, and PRT counts as ADVP.
"""

import json
import sys
from collections import Counter
from itertools import accumulate

from nltk import Tree
from shared_data import DATA

from converters.text.words import Word, literal
from ml_backend.syntax.parser import Parser

PUNCTUATION = {",", ":", ".", "``", "''"}


def gold_brackets(tree: Tree, start: int = 0):
    if isinstance(tree[0], Tree):
        if tree.label() != "ROOT":
            yield start, start + len(tree.leaves()), tree.label().split("-")[0]
        for child in tree:
            yield from gold_brackets(child, start)
            start += len(child.leaves())


def comparable(brackets, tree: Tree) -> Counter:
    before = [0, *accumulate(tag not in PUNCTUATION for _, tag in tree.pos())]
    return Counter((before[start], before[end], label.replace("PRT", "ADVP")) for start, end, label in brackets)


def main(name: str = "gum-test.ptb") -> None:
    trees = [Tree.fromstring(line) for line in (DATA / "treebank" / name).read_text().splitlines()]
    leaves = [[literal(leaf) for leaf in tree.leaves()] for tree in trees]
    cuts = [
        [Word(text, end - len(text) - 1, end - 1) for text, end in zip(row, ends, strict=True)]
        for row in leaves
        for ends in [accumulate(len(text) + 1 for text in row)]
    ]
    parser = Parser()
    right = found = wanted = 0
    for tree, parse in zip(trees, parser.parse_tokens([" ".join(row) for row in leaves], cuts), strict=True):
        gold, ours = comparable(gold_brackets(tree), tree), comparable(parse.brackets or (), tree)
        right, found, wanted = right + (gold & ours).total(), found + ours.total(), wanted + gold.total()
    figures = {"precision": right / found, "recall": right / wanted, "f1": 2 * right / (found + wanted)}
    print(json.dumps({"parser": parser.name, "trees": len(trees)} | {k: round(v, 3) for k, v in figures.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
