"""The thresholds and the decision tree as a C source file."""

from collections.abc import Mapping
from pathlib import Path

from models.sensors.behaviour.trees import Arrays
from outputs.pages.rendering import write_page


def write_firmware(
    path: Path, target: str, classes: list[str], rate: float, models: Mapping[str, Arrays]
) -> None:
    """Write a function for each of `thresholds` and `decision_tree` that is in `models`."""
    write_page(
        path,
        "sensors/behaviour/firmware.c",
        target=target,
        rate=rate,
        classes=[_escaped(name) for name in classes],
        thresholds=_rules(models["thresholds"]) if "thresholds" in models else [],
        tree=_nodes(models["decision_tree"]) if "decision_tree" in models else [],
    )


def _rules(model: Arrays) -> list[str]:
    columns = (model[name].tolist() for name in ("classes", "low", "high", "weight"))
    return [_braces(list(rule)) for rule in zip(*columns, strict=True)]


def _nodes(model: Arrays) -> list[str]:
    labels = model["classes"][model["shares"].argmax(axis=1)].tolist()
    thresholds = [f"{value!r}f" for value in model["threshold"].tolist()]
    columns = thresholds, model["children"].tolist(), model["feature"].tolist(), labels
    return [_braces(list(node)) for node in zip(*columns, strict=True)]


def _braces(value: object) -> str:
    return "{" + ", ".join(map(_braces, value)) + "}" if isinstance(value, list) else str(value)


def _escaped(name: str) -> str:
    """Octal escapes for all but plain characters, so that a label is never code."""
    return "".join(
        chr(byte) if bytes([byte]).isalnum() or byte in b" _-" else f"\\{byte:03o}"
        for byte in name.encode()
    )
