from collections import Counter

import pyarrow as pa
from hypothesis import example, given
from hypothesis import strategies as st

from registries.sources.databases.digest import sum_of_rows

SCHEMA = pa.schema({"a": pa.string(), "b": pa.string(), "c": pa.date32(), "d": pa.bool_()})
TEXT = st.none() | st.text("aä", max_size=2)
ROWS = st.lists(
    st.tuples(TEXT, TEXT, st.none() | st.dates(), st.none() | st.booleans()), min_size=2
)


def batch(rows):
    return pa.record_batch(list(zip(*rows, strict=True)), schema=SCHEMA)


@given(ROWS)
def test_neither_order_nor_batches_change_the_sum(rows):
    turned = batch(rows[::-1])
    assert sum_of_rows(turned[:1]) + sum_of_rows(turned[1:]) == sum_of_rows(batch(rows))


@given(ROWS, ROWS)
@example([("a", "", None, None)], [("", "a", None, None)])
@example([("", "", None, None)], [(None, "", None, None)])
@example([("", "", None, False)], [("", "", None, None)])
@example(
    [("a", "a", None, None), ("", "", None, None)], [("a", "", None, None), ("", "a", None, None)]
)
def test_other_rows_give_another_sum(one, other):
    same = sum_of_rows(batch(one)) == sum_of_rows(batch(other))
    assert same == (Counter(one) == Counter(other))
