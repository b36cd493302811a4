-- One row per animal and day with a record: each measure's mean, and the hours that it covers.
-- Means are rounded to FLOAT, so that the order in which threads add cannot show.
WITH records AS (
    SELECT DISTINCT
        animal_id, holding_id, "group", time,
        try_cast(COLUMNS(lambda c: list_contains($measures, c)) AS FLOAT) AS "value \0"
    FROM measures
)
SELECT
    animal_id,
    date_trunc('day', time) AS time,
    arg_max(holding_id, time) AS holding_id,
    arg_max("group", time) AS "group",
    coalesce(min(holding_id) <> max(holding_id), false) AS two_holdings,
    favg(CASE WHEN isfinite(COLUMNS('^value (.*)')) THEN COLUMNS('^value (.*)') END)::FLOAT
        AS "mean \1",
    bit_count(bit_or(isfinite(COLUMNS('^value (.*)'))::INTEGER << hour(time)::INTEGER))
        AS "hours \1"
FROM records
GROUP BY animal_id, date_trunc('day', records.time);
