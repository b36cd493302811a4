-- One row per wanted holding and other holding that it traded with in the last 12 months.
WITH pairs AS (
    SELECT DISTINCT came_from AS origin, holding AS destination
    FROM known_history
    WHERE came_from <> holding AND event_date >= $year_ago
)
SELECT holding, partner
FROM (SELECT origin AS holding, destination AS partner FROM pairs UNION SELECT destination, origin FROM pairs)
SEMI JOIN wanted USING (holding)
ORDER BY ALL;
