-- One row per known visit and species, with its categories of findings and the worst of each.
WITH by_category AS (
    SELECT
        holding, species, inspected_on, category,
        arg_max(severity, list_position(['minor', 'substantial', 'severe'], severity)) AS severity
    FROM findings
    WHERE known_on < $as_of
    GROUP BY ALL
),
found AS (
    SELECT
        holding, species, inspected_on,
        list(category ORDER BY category) AS findings,
        list(severity::VARCHAR ORDER BY category) AS severities,
        arg_max(severity, list_position(['minor', 'substantial', 'severe'], severity)) AS severity
    FROM by_category
    GROUP BY ALL
)
SELECT
    holding_id, species, inspected_on::TIMESTAMP AS inspected_on, kind, kinds, announced, violation,
    coalesce(findings, []) AS findings, coalesce(severities, []) AS severities,
    severity, visit_id, inspector_id
FROM visits
JOIN holdings USING (holding)
LEFT JOIN found USING (holding, species, inspected_on)
ORDER BY holding_id, species, inspected_on;
