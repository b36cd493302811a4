-- `declared`: one row per holding, species and category, from the holding's latest known year.
CREATE OR REPLACE TEMP TABLE declared AS
SELECT holding, species::VARCHAR AS species, category::VARCHAR AS category,
    sum(head_count::DECIMAL(18, 6)) AS head_count
FROM livestock
SEMI JOIN (
    SELECT holding, max(year) AS year
    FROM livestock
    WHERE known_on < $as_of AND year >= year($start::DATE)
    GROUP BY holding
) USING (holding, year)
WHERE known_on < $as_of
GROUP BY ALL;
