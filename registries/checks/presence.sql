-- One row per side of the table, canton and period: the holdings with a record known before $before.
-- A busy holding counts as two records a year, since its records are no independent evidence.
WITH known AS (
    SELECT side, holding, period FROM presence WHERE source = $source AND known_on < $before
),
weights AS (
    SELECT side, holding, if($yearly, 2, least(1, 2 / max(periods)))::DECIMAL(9, 6) AS weight
    FROM (SELECT side, holding, count(*) AS periods FROM known GROUP BY side, holding, period // 12)
    GROUP BY ALL
)
SELECT side, canton::VARCHAR AS canton, period, sum(weight)::DOUBLE AS records
FROM known
JOIN weights USING (side, holding)
JOIN holdings USING (holding)
GROUP BY ALL
ORDER BY ALL;
