import pytest

from nengo_lexicon.reference.phrases import parse_position


@pytest.mark.parametrize(
    ("text", "position"),
    [("1", 1), ("+2", 2), ("-1", -1), ("−3", -3), ("obj-of", "obj-of"), ("--1", "--1"), ("", "")],
)
def test_a_typed_position(text, position):
    assert parse_position(text) == position
