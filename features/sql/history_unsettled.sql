-- `unsettled`: one row per animal with an event before the as-of date that was not yet known.
SET VARIABLE as_of = $as_of;

CREATE OR REPLACE TABLE unsettled AS
SELECT DISTINCT animal
FROM history
WHERE event_date < $as_of AND known_on(event_date, delay) >= $as_of;

CREATE OR REPLACE TABLE resettled AS FROM history LIMIT 0;
