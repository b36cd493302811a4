-- One row per species to rank. Declared livestock alone does not put a third species on a list.
SELECT species::VARCHAR AS species FROM inspections WHERE known_on < $as_of
UNION SELECT species::VARCHAR FROM holding_species
UNION SELECT species::VARCHAR FROM livestock WHERE known_on < $as_of AND species IN ('cattle', 'pigs')
ORDER BY species;
