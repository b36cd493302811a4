-- One row per canton without any record in a table, although at half the other cantons' rate some
-- of its holdings would have one. A table about one species concerns those who keep it.
WITH concerned AS (
    SELECT canton::VARCHAR AS canton, coalesce(holding_type::VARCHAR, '') AS kind, holding IN (
        SELECT holding FROM presence WHERE source = $source AND side = $side AND known_on < $before
    ) AS seen
    FROM holdings
    WHERE coalesce(opened_on < $before, true) AND coalesce(closed_on >= $before, true)
        AND (seen OR $species IS NULL OR holding IN (
            SELECT holding FROM holding_species WHERE species = $species
            UNION ALL SELECT holding FROM inspections WHERE species = $species AND known_on < $before
            UNION ALL SELECT holding FROM livestock
            WHERE species = $species AND head_count > 0 AND known_on < $before
        ))
),
silent AS (SELECT canton FROM concerned GROUP BY canton HAVING NOT bool_or(seen)),
rates AS (
    SELECT kind, count_if(seen) / (count(*) + 2) AS rate
    FROM concerned ANTI JOIN silent USING (canton)
    GROUP BY kind
)
SELECT canton
FROM concerned SEMI JOIN silent USING (canton) JOIN rates USING (kind)
GROUP BY canton
HAVING sum(ln(1 - rate / 2)) < ln(1e-4)
ORDER BY canton;
