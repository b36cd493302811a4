-- One row per holding and reason for a departure. No reason is a row too.
WITH counts AS (
    SELECT holding, reason, count(*) AS departures
    FROM recent
    WHERE event = 'departure' AND event_date >= $start
    GROUP BY ALL
)
SELECT
    holding,
    reason::VARCHAR AS reason,
    departures / sum(departures) OVER farm AS "left_for_{reason}",
    sum(if(reason IS NULL, 0, departures)) OVER farm / sum(departures) OVER farm AS reason_given_share
FROM counts
WINDOW farm AS (PARTITION BY holding);
