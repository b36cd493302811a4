-- One row per holding and other species that it declared.
SELECT
    holding,
    nullif(declared.species, $species) AS species,
    sum(head_count) AS "also_keeps_{species}",
    count(*) FILTER (declared.species <> $species AND sum(head_count) > 0) OVER (PARTITION BY holding)
        AS other_species_count
FROM declared
SEMI JOIN wanted USING (holding)
GROUP BY holding, declared.species;
