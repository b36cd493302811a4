-- `unsettled`: one row per animal with an event before the as-of date that was not yet known,
-- or whose order a later departure may have decided.
SET VARIABLE as_of = $as_of;

CREATE OR REPLACE TEMP TABLE unsettled AS
SELECT DISTINCT animal
FROM history
WHERE event_date < $as_of AND (
    known_on(event_date, delay) >= $as_of
    OR (flaw = $overlap AND event_date >= $as_of::DATE - $look_ahead::INTEGER)
);

CREATE OR REPLACE TEMP TABLE resettled AS FROM history LIMIT 0;
