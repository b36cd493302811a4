"""The feature dictionary, from the declarations: `python -m features.dictionary PAGE`."""

import sys
from pathlib import Path

from features.catalogue import SECTIONS
from features.declaration import GROUPS, SLOTS

_INTRODUCTION = """# Feature dictionary

`make docs` generates this page. The [method](../method/ranking.md#features) has the
definitions that a label cannot hold. `features.groups_off` takes the names in the Group column, and
`programmes`. A star marks a group that the paper does not have.
Shares run from 0 to 1, and flags are 0 or 1.
The From column has the table, and any optional columns without which the feature is dropped.

A name with a `{slot}` is a family. The slots below have fixed values. Any other takes the 40
commonest values that the extracts hold before the as-of date, and any that a model was trained on.
"""


def dictionary() -> str:
    lines = [_INTRODUCTION, "| Slot | Values |", "|---|---|"]
    lines += [f"| `{slot}` | {', '.join(values)} |" for slot, values in SLOTS.items()]
    for title, features in SECTIONS.items():
        lines += [
            "",
            f"## {title}",
            "",
            "| Column | Group | From | Unit | Label |",
            "|---" * 5 + "|",
        ]
        for feature in features:
            group = f"`{feature.group}`{'' if GROUPS[feature.group].in_paper else ' *'}"
            label = feature.label + ("" if feature.in_model else " (not given to the model)")
            source = feature.table + (f" ({', '.join(feature.needs)})" if feature.needs else "")
            lines.append(f"| `{feature.name}` | {group} | {source} | {feature.unit} | {label} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(dictionary(), encoding="utf-8", newline="\n")
