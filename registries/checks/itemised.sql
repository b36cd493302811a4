-- One row per canton and month: the visits that could have findings, and those that have.
WITH visits AS (
    SELECT holding, species, inspected_on, bool_or(violation) AS stated
    FROM inspections
    WHERE known_on < $before AND numbered
    GROUP BY ALL
    HAVING stated IS NOT false
)
SELECT
    canton::VARCHAR AS canton,
    year(inspected_on) * 12 + month(inspected_on) - 1 AS period,
    count(*) AS exposure,
    count(found) AS records
FROM visits
JOIN holdings USING (holding)
LEFT JOIN (
    SELECT DISTINCT holding, species, inspected_on, true AS found FROM findings WHERE known_on < $before
) USING (holding, species, inspected_on)
-- Where passes are written down, an empty result is pending and says nothing about findings.
WHERE stated OR found OR year(inspected_on) NOT IN (
    SELECT year(inspected_on) FROM inspections WHERE known_on < $before AND NOT violation
)
GROUP BY ALL
ORDER BY ALL;
