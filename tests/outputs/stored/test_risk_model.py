from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from models.forest import LEAF
from outputs.stored.risk_model import load_model, save_model
from registries.errors import UserError


def with_a_leaf_for_its_root(trained):
    right = np.r_[LEAF, trained.forest.right[1:]]
    return replace(trained, forest=trained.forest._replace(right=right))


def with_too_few_effects(trained):
    return replace(trained, linear=trained.linear._replace(effects=trained.linear.effects[:, :3]))


@pytest.mark.parametrize("damaged", [with_a_leaf_for_its_root, with_too_few_effects])
def test_arrays_that_compiled_code_would_overrun_are_refused(damaged, tmp_path):
    model = load_model(Path(__file__).parent / "format-2/run/model")
    cattle = model.species["cattle"]
    index = replace(cattle.index, trained=damaged(cattle.index.trained))
    save_model(replace(model, species={"cattle": replace(cattle, index=index)}), tmp_path / "model")
    with pytest.raises(UserError, match="damaged"):
        load_model(tmp_path / "model")
