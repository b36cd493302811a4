"""The codebook that turns pseudonyms back into holding numbers."""

from pathlib import Path


def read_codebook(path: Path) -> dict[str, str]:
    """Pseudonym -> real holding number."""
    import csv

    with path.open(encoding="utf-8-sig", newline="") as stream:
        return {row["pseudonym"]: row["holding_id"] for row in csv.DictReader(stream)}
