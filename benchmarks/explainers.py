"""Other libraries' SHAP on our forests. Each returns a function from rows to SHAP values."""

import json
from collections.abc import Callable, Iterator

import numpy as np

from models.forest import LEAF, Forest

Explain = Callable[[np.ndarray], np.ndarray]


def _trees(forest: Forest) -> Iterator[dict[str, np.ndarray]]:
    for start, end in zip(forest.roots[:-1], forest.roots[1:], strict=True):
        tree = {
            name: array[start:end] for name, array in forest._asdict().items() if name != "roots"
        }
        leaf = tree["right"] == LEAF
        yield tree | {
            "leaf": leaf,
            "left": np.where(leaf, -1, np.arange(1, end - start + 1)),
            "right": np.where(leaf, -1, tree["right"] - start),
            "value": tree["value"] / forest.trees,
        }


def with_shap(forest: Forest, features: int) -> Explain:
    import shap

    trees = [
        {
            "children_left": tree["left"],
            "children_right": tree["right"],
            "children_default": np.where(tree["missing_left"], tree["left"], tree["right"]),
            "features": np.where(tree["leaf"], -2, tree["feature"]),
            "thresholds": tree["threshold"].astype(float),
            "values": tree["value"][:, None],
            "node_sample_weight": tree["cover"],
        }
        for tree in _trees(forest)
    ]
    explainer = shap.TreeExplainer({"trees": trees})
    return lambda rows: explainer.shap_values(rows.astype(float), check_additivity=False)


def with_shapiq(forest: Forest, features: int) -> Explain:
    from shapiq.tree import TreeExplainer, TreeModel

    trees = [
        TreeModel(
            children_left=tree["left"],
            children_right=tree["right"],
            children_missing=np.where(tree["missing_left"], tree["left"], tree["right"]),
            features=np.where(tree["leaf"], -2, tree["feature"]),
            thresholds=tree["threshold"].astype(float),
            values=tree["value"],
            node_sample_weight=tree["cover"],
        )
        for tree in _trees(forest)
    ]
    explainer = TreeExplainer(trees, max_order=1, min_order=1, index="SV")

    def explain(rows: np.ndarray) -> np.ndarray:
        found = [values.dict_values for values in explainer.explain_X(rows.astype(float))]
        return np.array([[row.get((k,), 0) for k in range(features)] for row in found])

    return explain


def with_xgboost(forest: Forest, features: int) -> Explain:
    """XGBoost goes left below a threshold, and wants the two children of a node side by side."""
    import xgboost

    seed = xgboost.DMatrix(np.zeros((2, features)), label=[0, 1])
    stored = json.loads(xgboost.train({"base_score": 0}, seed, forest.trees).save_raw("json"))
    for empty, tree in zip(
        stored["learner"]["gradient_booster"]["model"]["trees"], _trees(forest), strict=True
    ):
        inner = np.flatnonzero(~tree["leaf"])
        order = np.r_[0, np.column_stack([tree["left"][inner], tree["right"][inner]]).ravel()]
        place, leaf = np.argsort(order), tree["leaf"][order]
        above = np.nextafter(tree["threshold"].clip(max=1e38), np.float32(np.inf))
        arrays = {
            "left_children": np.where(leaf, -1, place[tree["left"][order]]),
            "right_children": np.where(leaf, -1, place[tree["right"][order]]),
            "parents": np.r_[2**31 - 1, place[inner].repeat(2)],
            "split_indices": tree["feature"][order],
            "split_conditions": np.where(leaf, tree["value"][order], above[order]),
            "default_left": tree["missing_left"][order].astype(int),
            "base_weights": tree["value"][order],
            "sum_hessian": tree["cover"][order],
            "loss_changes": np.zeros(len(order)),
            "split_type": np.zeros(len(order), int),
        }
        empty.update({name: array.tolist() for name, array in arrays.items()})
        empty["tree_param"]["num_nodes"] = str(len(order))
    booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(json.dumps(stored), "utf-8"))
    booster.set_param({"nthread": 1})
    return lambda rows: booster.predict(xgboost.DMatrix(rows), pred_contribs=True)[:, :-1]


RIVALS = {"shap": with_shap, "shapiq": with_shapiq, "xgboost": with_xgboost}
