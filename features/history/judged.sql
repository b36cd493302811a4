-- One row per known visit and species that has a result. An inspector with too few visits to be
-- told from the others has no name here. `findings` is missing where they are not on record.
-- No feature may tell the kinds apart further than `prompted` does: the ledger corrects them.
WITH busiest AS (
    SELECT inspector_id
    FROM visits
    WHERE inspector_id IS NOT NULL AND violation IS NOT NULL AND kind NOT IN ('suspicion', 'follow_up')
    GROUP BY ALL
    HAVING count(*) >= $least_visits
    ORDER BY count(*) DESC, inspector_id
    LIMIT $most_inspectors
),
found AS (
    SELECT holding, species, inspected_on, list(DISTINCT category::VARCHAR ORDER BY category::VARCHAR) AS categories,
        max(known_on) AS known_on
    FROM findings
    WHERE known_on < $as_of AND category IS NOT NULL
    GROUP BY ALL
)
SELECT
    holding, holding_id, holdings.canton::VARCHAR AS canton, lat, lon,
    species::VARCHAR AS species, inspected_on::TIMESTAMP AS inspected_on,
    ($as_of::DATE - inspected_on) / 365.25 AS years_ago,
    violation, announced, in_gap, kind::VARCHAR AS kind,
    kind IN ('suspicion', 'follow_up') AS prompted,
    busiest.inspector_id::VARCHAR AS inspector,
    if(itemised OR NOT violation, len(coalesce(categories, [])), NULL)::DOUBLE AS findings,
    categories, found.known_on::TIMESTAMP AS known_on
FROM visits
JOIN holdings USING (holding)
LEFT JOIN busiest USING (inspector_id)
LEFT JOIN found USING (holding, species, inspected_on)
WHERE violation IS NOT NULL
ORDER BY holding, species, inspected_on;
