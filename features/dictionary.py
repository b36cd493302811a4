"""The feature dictionary, from the declarations: `python -m features.dictionary PAGE`."""

import sys
from pathlib import Path

from features import catalogue
from features.declaration import GROUPS

_INTRODUCTION = """# Feature dictionary

`make docs` generates this page from `features/catalogue.py`. [Method](method.md#features) has the
definitions that a label cannot hold. `features.groups_off` takes the names in the Group column; a
star marks a group that the paper does not have. Shares run from 0 to 1, and flags are 0 or 1.

A name with a `{slot}` is a family. The slots below have fixed values. Any other takes the 40
commonest values that the extracts hold before the as-of date.
"""
_SECTIONS = {
    "Every species": catalogue.GENERAL,
    "Cattle and pigs": catalogue.MOVEMENTS,
    "Cattle": catalogue.CATTLE,
    "Pigs": catalogue.PIGS,
}


def dictionary() -> str:
    lines = [_INTRODUCTION, "| Slot | Values |", "|---|---|"]
    lines += [f"| `{slot}` | {', '.join(values)} |" for slot, values in catalogue.SLOTS.items()]
    for title, features in _SECTIONS.items():
        lines += ["", f"## {title}", "", "| Column | Group | Unit | Label |", "|---|---|---|---|"]
        for feature in features:
            group = f"`{feature.group}`{'' if GROUPS[feature.group].in_paper else ' *'}"
            label = feature.label + ("" if feature.in_model else " (not given to the model)")
            lines.append(f"| `{feature.name}` | {group} | {feature.unit} | {label} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(dictionary(), encoding="utf-8", newline="\n")
