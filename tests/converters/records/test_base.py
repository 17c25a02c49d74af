import pytest
from making import side

from converters.errors import InputError
from converters.records import base
from converters.records.pairs import Side
from knowns.study.settings import read_settings


def test_an_older_format_takes_each_step_in_turn(monkeypatch):
    stored = side().plain()
    monkeypatch.setattr(base, "FORMAT", 3)
    for step in (1, 2):
        monkeypatch.setitem(base.UPGRADES, step, lambda kind, old, n=step: old | {"id": f"{old['id']} {kind}{n}"})
    read = [Side.model_validate(stored | {"format": number}) for number in (1, 2, 3)]
    assert [(found.format, found.id) for found in read] == [(3, "1 Side1 Side2"), (3, "1 Side2"), (3, "1")]


def test_every_older_format_has_its_step():
    assert list(base.UPGRADES) == list(range(1, base.FORMAT))


@pytest.mark.parametrize(("number", "cause"), [(99, "a newer Knowns.*upgrade Knowns$"), ("'x'", "no format")])
def test_an_unknown_format_is_the_only_complaint(tmp_path, number, cause):
    (tmp_path / "study.toml").write_text(f"# A study\nformat = {number}\nnovelty = true\n")
    with pytest.raises(InputError, match=f"study.toml, line 2: .*{cause}"):
        read_settings(tmp_path / "study.toml")
