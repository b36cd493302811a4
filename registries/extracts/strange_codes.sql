-- One row per column and value among its $most commonest, with the holdings that have it.

SELECT name, value, count(DISTINCT holding) AS holdings
FROM (
    SELECT 'canton' AS name, canton::VARCHAR AS value, holding FROM holdings
    UNION ALL SELECT 'holding_type', holding_type::VARCHAR, holding FROM holdings
    UNION ALL SELECT 'species', species::VARCHAR, holding FROM holding_species
    UNION ALL SELECT 'species', species::VARCHAR, holding FROM inspections
    UNION ALL SELECT 'species', species::VARCHAR, holding FROM livestock
    UNION ALL SELECT 'species', split_part(source, ' (', 2)[:-2], holding FROM presence WHERE contains(source, ' (')
)
WHERE value IS NOT NULL
GROUP BY name, value
QUALIFY row_number() OVER (PARTITION BY name ORDER BY count(DISTINCT holding) DESC, value) <= $most
ORDER BY name, holdings DESC, value;
