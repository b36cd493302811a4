"""The defects that no later visit has found mended."""

import pandas as pd


def open_defects(visits: pd.DataFrame) -> pd.DataFrame:
    """Those of each herd's last visit with a result: one row per `category`, with its `severity`.

    `visits` are `known_visits`. A violation without findings has one row, with no category.
    """
    judged = visits.dropna(subset="violation").sort_values("inspected_on", kind="stable")
    last = judged.drop_duplicates(["holding_id", "species"], keep="last").query("violation")
    columns = ["holding_id", "species", "inspected_on", "findings", "severities"]
    defects = last[columns].explode(["findings", "severities"])
    return defects.rename(columns={"findings": "category", "severities": "severity"})
