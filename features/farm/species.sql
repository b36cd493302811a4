-- One row per species to rank. Declared livestock alone puts only cattle and pigs on a list.
SELECT species::VARCHAR AS species FROM inspections WHERE known_on < $as_of
UNION SELECT species::VARCHAR FROM holding_species
UNION SELECT species::VARCHAR FROM livestock WHERE known_on < $as_of AND list_contains($always, species)
ORDER BY species;
