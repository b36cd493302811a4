-- One row per holding with a visit of the given kinds in [$start, $end) whose result is known.
-- Ages count from the holding's latest visit: only relative weights matter.
WITH weighed AS (
    SELECT holding, violation, visit_weight(
        announced, max(inspected_on) OVER (PARTITION BY holding) - inspected_on, $half_life
    ) AS weight
    FROM visits
    WHERE species = $species AND list_contains($kinds, kind::VARCHAR)
        AND inspected_on >= $start AND inspected_on < $end AND violation IS NOT NULL
        AND NOT in_gap
)
SELECT
    holding_id,
    sum(if(violation, weight, 0)) / sum(weight) AS violation_share,
    2 * sum(if(violation, weight, 0)) >= sum(weight) AS at_risk
FROM weighed
JOIN holdings USING (holding)
GROUP BY holding_id
ORDER BY holding_id;
