-- One row per known visit and species, with its findings.
SELECT
    holding_id,
    visit.species::VARCHAR AS species,
    inspected_on::TIMESTAMP AS inspected_on,
    kind::VARCHAR AS kind,
    announced,
    violation,
    coalesce(list(DISTINCT category::VARCHAR ORDER BY category::VARCHAR) FILTER (category IS NOT NULL), [])
        AS findings
FROM inspections AS visit
JOIN holdings USING (holding)
LEFT JOIN findings AS finding
    ON finding.inspection_id = visit.inspection_id
    AND coalesce(finding.species::VARCHAR, visit.species::VARCHAR) = visit.species::VARCHAR
WHERE known_on < $as_of
GROUP BY ALL
ORDER BY ALL;
