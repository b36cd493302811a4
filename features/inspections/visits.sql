-- One row per known visit and species, with its findings.
WITH found AS (
    SELECT
        holding, species, inspected_on,
        list(DISTINCT category ORDER BY category) AS findings,
        arg_max(severity, list_position(['minor', 'substantial', 'severe'], severity)) AS severity
    FROM findings
    WHERE known_on < $as_of
    GROUP BY ALL
)
SELECT
    holding_id, species, inspected_on::TIMESTAMP AS inspected_on, kind, kinds, announced, violation,
    coalesce(findings, []) AS findings, severity, visit_id, inspector_id
FROM visits
JOIN holdings USING (holding)
LEFT JOIN found USING (holding, species, inspected_on)
ORDER BY holding_id, species, inspected_on;
