-- One row per holding and day with indicators in the last 12 months, latest first.
SELECT * EXCLUDE (observed_on)
FROM indicators AS row
WHERE observed_on < $as_of AND observed_on >= $year_ago
ORDER BY holding, observed_on DESC, row;
