-- One row per visited holding and category of finding. A holding with none has one empty row.
WITH judged AS (
    SELECT holding, species, inspected_on, count(*) OVER (PARTITION BY holding) AS visits
    FROM visits
    SEMI JOIN wanted USING (holding)
    WHERE species = $species AND violation IS NOT NULL AND (itemised OR NOT violation)
),
counts AS (
    SELECT holding, visits, category::VARCHAR AS category, count(category) AS found,
        count(*) FILTER (severity IN ('substantial', 'severe')) AS grave
    FROM judged
    LEFT JOIN (FROM findings WHERE known_on < $as_of) USING (holding, species, inspected_on)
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
