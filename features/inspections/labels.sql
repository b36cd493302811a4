-- One row per holding with a visit of the given kinds in [$start, $end) known before $known_by.
-- Ages count from the holding's latest visit: only relative weights matter.
WITH visits AS (
    SELECT holding, violation, visit_weight(
        announced, max(inspected_on) OVER (PARTITION BY holding) - inspected_on, $half_life
    ) AS weight
    FROM inspections
    WHERE species = $species AND list_contains($kinds, kind::VARCHAR)
        AND inspected_on >= $start AND inspected_on < $end AND known_on < $known_by
)
SELECT
    holding_id,
    sum(if(violation, weight, 0)) / sum(weight) AS violation_share,
    2 * sum(if(violation, weight, 0)) >= sum(weight) AS at_risk
FROM visits
JOIN holdings USING (holding)
GROUP BY holding_id
ORDER BY holding_id;
