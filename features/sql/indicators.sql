-- One row per holding: its latest indicators of the last 12 months.
SELECT holding, COLUMNS(lambda c: c NOT IN ('holding', 'observed_on', 'known_on')) AS 'indicator_\0'
FROM indicators AS row
SEMI JOIN wanted USING (holding)
WHERE observed_on < $as_of AND observed_on >= $last_year
QUALIFY row_number() OVER (PARTITION BY holding ORDER BY observed_on DESC, row) = 1;
