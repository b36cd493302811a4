-- One row per holding with a known visit. Visits come years apart, so all of them count, not
-- only those of the window.
WITH visits AS (
    SELECT *, species = $species AS own, $as_of::DATE - inspected_on AS days_ago,
        if(own AND kind <> 'follow_up', visit_weight(announced, days_ago, $half_life), 0) AS weight
    FROM inspections
    SEMI JOIN wanted USING (holding)
    WHERE known_on < $as_of
)
SELECT
    holding,
    count_if(own) / $years AS visits_per_year,
    count_if(own AND violation) / $years AS violations_per_year,
    count_if(own AND kind = 'suspicion') / $years AS suspicion_visits_per_year,
    count_if(NOT own AND violation) / $years AS other_violations_per_year,
    ratio(sum(if(violation, weight, 0)), sum(weight)) AS violation_share,
    min(days_ago) FILTER (own) AS days_since_visit,
    min(days_ago) FILTER (own AND violation) AS days_since_violation,
    if(days_since_visit IS NULL, NULL, days_since_violation IS NOT DISTINCT FROM days_since_visit)
        AS last_visit_violation
FROM visits
GROUP BY holding;
