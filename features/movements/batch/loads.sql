-- `loads`: one row per transport of the window that was known and not yet cancelled.
CREATE OR REPLACE TEMP TABLE loads AS
SELECT
    origin, destination, event_date, (notified_on - event_date)::INTEGER AS delay,
    head_count::DECIMAL(18, 6) AS head_count
FROM query_table($transports)
WHERE species = $species AND known_on < $as_of AND event_date >= $start
    AND coalesce(cancelled_on >= $as_of, true) AND origin IS DISTINCT FROM destination;
