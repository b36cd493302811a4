-- No rows: a row that says "never inspected" is reduced to its holding and species.

DELETE FROM raw_inspections WHERE inspected_on IS NULL AND (holding_id IS NULL OR species IS NULL);
UPDATE raw_inspections SET violation = NULL, inspection_id = NULL WHERE inspected_on IS NULL;
