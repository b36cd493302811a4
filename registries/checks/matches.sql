-- One row per table and table it refers to: its references, and how many of them are found.

SELECT source, 'holdings' AS target, sum(records / shares), sum(if(listed, records / shares, 0))
FROM links
WHERE source <> 'holdings'
GROUP BY source
UNION ALL
SELECT 'findings', 'inspections', count(*), (SELECT count(DISTINCT finding) FROM claims)
FROM raw_findings
UNION ALL
-- Animals are keyed by a hash, so every n-th key is a fair sample of a national table.
SELECT 'cattle_events', 'animals', count(*) * $every, $every * count(*) FILTER (
    animal IN (SELECT animal FROM animals WHERE animal % $every::UBIGINT = 0)
)
FROM cattle_events
WHERE animal % $every::UBIGINT = 0
    AND EXISTS (FROM animals WHERE species IS NULL OR NOT list_contains($other_species, species))
UNION ALL
SELECT 'animal_events', 'animals', count(*), count(*) FILTER (animal IN (SELECT animal FROM animals))
FROM animal_events
WHERE species IN (SELECT species FROM animals)
ORDER BY 1, 2;
