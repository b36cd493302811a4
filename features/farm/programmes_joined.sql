-- `joined`: one row per holding, programme and category in the holding's current year or the one
-- before. A category of another species says nothing about this one.
CREATE OR REPLACE TEMP TABLE joined AS
WITH others AS (
    SELECT unnest($other_categories::VARCHAR[]) AS category
    UNION ALL
    SELECT category FROM declared
    WHERE category IS NOT NULL
    GROUP BY category HAVING NOT bool_or(species = $species)
),
dated AS (
    SELECT holding, programme::VARCHAR AS programme, category::VARCHAR AS category, year,
        greatest(max(year) OVER (PARTITION BY holding), latest) AS current_year
    FROM programmes
    SEMI JOIN wanted USING (holding)
    JOIN (SELECT holding, canton FROM holdings) USING (holding)
    JOIN programme_years USING (canton)
    WHERE known_on < $as_of AND year >= latest - 1
)
SELECT DISTINCT holding, programme, category, year = current_year AS current
FROM dated ANTI JOIN others USING (category)
WHERE year >= current_year - 1;
