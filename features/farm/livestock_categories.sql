-- One row per holding and declared category of the species. Other species make one empty row.
WITH own AS (
    SELECT holding, if(species = $species, category, NULL) AS category,
        sum(if(species = $species, head_count, 0)) AS head_count
    FROM declared
    SEMI JOIN wanted USING (holding)
    GROUP BY ALL
)
SELECT
    holding,
    category,
    (sum(head_count) OVER (PARTITION BY holding))::DOUBLE AS declared_head_count,
    head_count AS "declared_count_{category}",
    ratio(head_count, declared_head_count) AS "declared_share_{category}"
FROM own;
