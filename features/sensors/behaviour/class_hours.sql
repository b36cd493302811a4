-- One row per animal, day, target and class. No span crosses midnight. A span also stands for
-- a short gap after it, so that a logger which sleeps between bursts still covers its day.
WITH gaps AS (
    SELECT *,
        lead(opens) OVER (PARTITION BY animal, target, time ORDER BY opens) - closes AS gap
    FROM (SELECT *, date_trunc('day', make_timestamp(opens)) AS time FROM spans)
)
SELECT
    animal_id, time, target, label,
    sum(closes - opens + if(gap <= $short_gap, gap, 0)) / 3600e6 AS hours
FROM gaps JOIN sensor_animals USING (animal)
GROUP BY ALL
ORDER BY ALL;
