-- One row per holding with a known visit. Visits come years apart, so all of them count, not
-- only those of the window.
WITH weighed AS (
    SELECT *, species = $species AS own, $as_of::DATE - inspected_on AS days_ago,
        if(own AND kind <> 'follow_up' AND violation IS NOT NULL,
            visit_weight(announced, days_ago, $half_life), 0) AS weight
    FROM visits
    SEMI JOIN wanted USING (holding)
)
SELECT
    holding,
    count(*) FILTER (own) / $years AS visits_per_year,
    count(*) FILTER (own AND violation) / $years AS violations_per_year,
    count(*) FILTER (own AND kind = 'suspicion') / $years AS suspicion_visits_per_year,
    count(*) FILTER (NOT own AND violation) / $years AS other_violations_per_year,
    ratio(sum(if(violation, weight, 0)), sum(weight)) AS violation_share,
    min(days_ago) FILTER (own) AS days_since_visit,
    min(days_ago) FILTER (own AND violation) AS days_since_violation,
    arg_min_null(violation, days_ago) FILTER (own) AS last_visit_violation
FROM weighed
GROUP BY holding;
