-- One row per holding and day with indicators from $since on, latest first.
SELECT *
FROM indicators AS row
WHERE observed_on < $as_of AND observed_on >= $since
ORDER BY holding, observed_on DESC, row;
