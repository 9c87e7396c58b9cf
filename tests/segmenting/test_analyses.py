"""The styles `leipzig` and `tsv`."""

from hypothesis import given
from hypothesis import strategies as st

from morfcore.io.files import Block
from morfcore.models.model import base_of
from morfcore.segmenting.joining import join_block
from morfcore.segmenting.rendering import renderer
from morfcore.segmenting.settings import SegmentSettings


def test_leipzig_and_tsv(run):
    text = "u1 Talossa, kissa-talossa\r\n"
    assert run("segment", "toy.morf", "--style", "leipzig", "--utterance-ids", stdin=text) == (
        "u1 Talo-ssa, kissa--talo-ssa\r\n"
    )
    table = run("segment", "toy.morf", "--style", "tsv", stdin="Talossa\n\nkissalla kissa\n")
    assert table == "Talossa\tTalo ssa\nkissalla\tkissa lla\nkissa\tkissa\n"
    assert run("join", "--style", "tsv", stdin=table) == "Talossa\nkissalla\nkissa\n"


@given(
    st.lists(st.sampled_from(["talo", "ssa", "-", "=", " ", "\n", ",", "\1", "\ufeff"])),
    st.booleans(),
)
def test_leipzig_joins_to_the_text(model, pieces, has_ids):
    text, settings = (
        "".join(pieces).encode(),
        SegmentSettings(style="leipzig", utterance_ids=has_ids),
    )
    written = renderer(base_of(model), settings)(Block(text, 1))
    assert join_block(Block(written, 1), settings, "text") == text
