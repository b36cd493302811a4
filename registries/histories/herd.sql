-- `herd`: one row per animal of the species, compact, with the day on which it became known that
-- she had first given birth. A row of `animals` that names no known species may be of any.
CREATE OR REPLACE TABLE herd AS
WITH named AS NOT MATERIALIZED (FROM animals WHERE species = $species),
unnamed AS NOT MATERIALIZED (FROM animals ANTI JOIN named USING (animal) WHERE species IS NULL),
own AS NOT MATERIALIZED (
    FROM named
    UNION ALL FROM unnamed
    UNION ALL (
        SELECT DISTINCT ON (animal) *
        FROM animals ANTI JOIN named USING (animal) ANTI JOIN unnamed USING (animal)
        WHERE species IS NOT NULL AND NOT list_contains($known_species, species)
        ORDER BY animal, species
    )
),
calvings AS (
    SELECT calf.dam AS animal, min(birth.known_on) AS calved_on
    FROM events AS birth
    JOIN own AS calf USING (animal)
    WHERE birth.event IN ('birth', 'stillbirth') AND calf.dam IS NOT NULL
    GROUP BY ALL
)
SELECT
    animal, born_on AS born, calved_on AS calved, real_name, female, breed,
    enum_code(coalesce(breed_type, if($species = 'cattle', usual_type, NULL))) AS breed_type
FROM own
LEFT JOIN calvings USING (animal);
