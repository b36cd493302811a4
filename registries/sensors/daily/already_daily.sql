-- What measures.sql gives, without its grouping, for one record per animal and day.
SELECT
    animal_id, date_trunc('day', time) AS time, holding_id, "group", false AS two_holdings,
    CASE WHEN isfinite(COLUMNS('^value (.*)')) THEN COLUMNS('^value (.*)') END AS "mean \1",
    isfinite(COLUMNS('^value (.*)'))::TINYINT AS "hours \1"
FROM (
    SELECT
        animal_id, holding_id, "group", time,
        try_cast(COLUMNS(lambda c: list_contains($measures, c)) AS FLOAT) AS "value \0"
    FROM measures
);
