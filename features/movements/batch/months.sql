-- One row per holding, direction and month counted back from the as-of date (0 is the latest).
WITH flows AS (
    SELECT destination AS holding, false AS leaving, event_date, head_count FROM loads
    UNION ALL
    SELECT origin, true, event_date, head_count FROM loads
)
SELECT
    holding,
    leaving,
    floor(($as_of::DATE - 1 - event_date) / 30.4375)::INTEGER AS months_back,
    sum(head_count)::BIGINT AS animals
FROM flows
SEMI JOIN wanted USING (holding)
WHERE months_back <= $months
GROUP BY ALL;
