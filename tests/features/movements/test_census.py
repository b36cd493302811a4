from datetime import date

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from features.declaration import HERD_CLASSES
from features.movements.individual.census import Census
from features.window import add_months
from registries.histories.events import ARRIVAL, EVENT, NEVER, day_number
from registries.species import CATTLE

AS_OF = date(2024, 3, 31)


def class_on(day, stay):
    if stay["female"] < 0 or stay["born"] == NEVER:
        return len(HERD_CLASSES)
    names = ["female_calves", "young_females", "heifers"]
    names = names if stay["female"] else ["male_calves", "young_males", "bulls"]
    stage = sum(day - stay["born"] > age for age in (160, 365))
    return list(HERD_CLASSES).index("cows" if stay["cow_since"] <= day else names[stage])


@given(st.integers(0, 1000))
def test_head_counts_equal_a_look_at_every_animal_in_every_month(seed):
    rng, today, stays = np.random.default_rng(seed), day_number(AS_OF), np.zeros(60, EVENT)
    stays["kind"], stays["female"] = ARRIVAL, rng.integers(-1, 2, 60)
    stays["day"] = today - rng.integers(1, 1400, 60)
    stays["until"] = np.minimum(stays["day"] + rng.integers(900, size=60), today)
    stays["born"] = np.where(rng.random(60) < 0.1, NEVER, stays["day"] - rng.integers(400, size=60))
    calved = stays["day"] + rng.integers(-50, 700, 60)
    stays["cow_since"] = np.where(stays["female"] == 1, calved, NEVER)
    expected = np.zeros((len(HERD_CLASSES) + 1, 37))
    for month in range(37):
        eve = day_number(add_months(AS_OF, month - 36)) - 1
        for stay in stays[(stays["day"] <= eve) & (eve < stays["until"])]:
            expected[class_on(eve, stay), month] += 1
    census = Census(1, AS_OF, CATTLE)
    census.add(stays, np.zeros(1, np.int32))
    assert census.by_month()[0].tolist() == expected.tolist()
