-- One row per holding and reason for its `departures`. No reason is a row too.
WITH counts AS (
    SELECT holding, enum_range(NULL::leaving_reason)[number + 1] AS reason, departures
    FROM (SELECT holding, reason AS number, count(*) AS departures FROM departures GROUP BY ALL)
)
SELECT
    holding,
    reason,
    departures / sum(departures) OVER farm AS "left_for_{reason}",
    sum(if(reason IS NULL, 0, departures)) OVER farm / sum(departures) OVER farm AS reason_given_share
FROM counts
WINDOW farm AS (PARTITION BY holding);
