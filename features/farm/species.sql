-- One row per species to rank. Declared livestock alone does not put an untraced species on a list.
SELECT species::VARCHAR AS species FROM inspections WHERE known_on < $as_of
UNION SELECT species::VARCHAR FROM holding_species
UNION SELECT species::VARCHAR FROM livestock WHERE known_on < $as_of AND list_contains($traced, species)
ORDER BY species;
