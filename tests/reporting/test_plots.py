"""The axes of plots."""

from hypothesis import given
from hypothesis import strategies as st

from morfcore.reporting.plots import Axis


@given(st.lists(st.integers(1, 10**12), min_size=1), st.booleans())
def test_ticks_enclose_the_values(values, log):
    axis = Axis("x", log=log)
    ticks = axis.ticks(values)
    assert 2 <= len(ticks) <= 8
    assert all(0 <= axis.place(value, ticks, 0, 100) <= 100 for value in values)
