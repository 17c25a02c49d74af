from itertools import product

import pytest

from analysis.labels.checks import Checked, checked, people_needed
from analysis.protocol import ProtocolSettings
from converters.records.answers import Answers, Check
from converters.records.pairs import Side


@pytest.mark.parametrize(
    ("annotators", "said", "needed"),
    [(1, [], 1), (1, [1], 1), (2, [1], 2), (2, [1, 0], 2), (3, [], 2), (3, [0, 0], 2), (3, [1, 0], 3), (5, [1, 0], 4)],
)
def test_how_many_people_a_pair_needs(annotators, said, needed):
    assert people_needed(said, ProtocolSettings(annotators=annotators)) == needed


@pytest.mark.parametrize("annotators", [1, 3, 5])
def test_stopping_early_never_changes_the_majoritys_verdict(annotators):
    protocol = ProtocolSettings(annotators=annotators)
    for everybody in product([False, True], repeat=annotators):
        asked = 0
        while people_needed(everybody[:asked], protocol) > asked:
            asked = people_needed(everybody[:asked], protocol)
        assert (2 * sum(everybody[:asked]) > asked) == (2 * sum(everybody) > annotators)


def test_counting_checks_come_before_the_corpus_column():
    sides = [Side(id=n, complex="a b", simple="a", interface="really-know", split="test", harmed=False) for n in "123"]
    checks = [
        Check("test", "1", "ann", True, ((2, 3),), seconds=9),
        Check("test", "1", "bob", True, ((0, 1),), seconds=1, overruled="accepted"),
        Check("test", "2", "ann", True, seconds=1),
        Check("test", "2", "bob", True, seconds=9, overruled="rejected"),
        Check("test", "3", "ann", True, simple_spans=((0, 1),)),
        Check("test", "3", "bob", False),
    ]
    assert checked(Answers(sides={side.key: side for side in sides}, checks=checks), ProtocolSettings()) == {
        ("test", "1"): Checked(1, 2, 2, complex_spans=((0, 1), (2, 3))),
        ("test", "2"): Checked(0),
        ("test", "3"): Checked(0.5, 1, 2, is_settled=False, simple_spans=((0, 1),)),
    }
