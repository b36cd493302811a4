-- `unsettled`: one row per animal with an event before the as-of date that was not yet known.
SET VARIABLE as_of = $as_of;

CREATE OR REPLACE TABLE unsettled AS
SELECT DISTINCT animal FROM history WHERE event_date < $as_of AND known_on >= $as_of;

CREATE OR REPLACE TABLE unsettled_events AS
FROM history SEMI JOIN unsettled USING (animal) WHERE known_on < $as_of;
