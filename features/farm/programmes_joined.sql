-- `joined`: one row per holding, programme and category in the holding's current year.
CREATE OR REPLACE TEMP TABLE joined AS
SELECT DISTINCT holding, programme::VARCHAR AS programme, category::VARCHAR AS category,
    year = greatest(max(year) OVER (PARTITION BY holding), $year) AS current
FROM programmes
SEMI JOIN wanted USING (holding)
WHERE known_on < $as_of AND year >= $year - 1
QUALIFY year >= greatest(max(year) OVER (PARTITION BY holding), $year) - 1;
