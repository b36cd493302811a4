-- One row per visited holding and category of finding. A holding with none has one empty row.
WITH visits AS (
    SELECT holding, inspection_id, count(*) OVER (PARTITION BY holding) AS visits
    FROM inspections
    SEMI JOIN wanted USING (holding)
    WHERE known_on < $as_of AND species = $species
),
counts AS (
    SELECT holding, visits, category::VARCHAR AS category, count(category) AS found,
        count(*) FILTER (severity IN ('substantial', 'severe')) AS grave
    FROM visits
    LEFT JOIN (FROM findings WHERE coalesce(species = $species, true)) USING (inspection_id)
    GROUP BY ALL
)
SELECT
    holding,
    category,
    found / visits AS "findings_on_{category}",
    sum(found) OVER farm / visits AS findings_per_visit,
    sum(grave) OVER farm / visits AS grave_findings_per_visit
FROM counts
WINDOW farm AS (PARTITION BY holding);
