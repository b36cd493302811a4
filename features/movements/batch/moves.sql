-- One row per transport of the window between two holdings.
SELECT origin, destination, event_date - $as_of::DATE AS day
FROM loads
WHERE origin IS NOT NULL AND destination IS NOT NULL;
