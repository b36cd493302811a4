-- One row per holding. Visits come years apart, so all of them count, not
-- only those of the window. A rate counts the visits of the time that it divides by: from $first_day
-- to $last_day, less the gaps, and for violations less the share of results that are not known.
WITH weighed AS (
    SELECT *, species = $species AS own, $as_of::DATE - inspected_on AS days_ago,
        inspected_on BETWEEN $first_day AND $last_day AND NOT in_gap AS counts,
        if(own AND kind <> 'follow_up' AND violation IS NOT NULL,
            visit_weight(announced, days_ago, $half_life), 0) AS weight
    FROM wanted
    LEFT JOIN visits USING (holding)
),
gaps AS (
    SELECT holding, $as_of::DATE - max(last_day) AS days_since_gap,
        sum(greatest(least(last_day, $last_day) - greatest(first_day, $first_day) + 1, 0)) AS days
    FROM holding_gaps
    WHERE source = 'inspections'
    GROUP BY holding
),
totals AS (
    SELECT
        holding,
        count(*) FILTER (counts AND own) AS visits,
        count(violation) FILTER (counts AND own) AS results,
        count(*) FILTER (counts AND own AND violation) AS violations,
        count(*) FILTER (counts AND own AND kind = 'suspicion') AS suspicions,
        count(*) FILTER (counts AND NOT own) AS other_visits,
        count(violation) FILTER (counts AND NOT own) AS other_results,
        count(*) FILTER (counts AND NOT own AND violation) AS other_violations,
        ratio(sum(if(violation, weight, 0)), sum(weight)) AS violation_share,
        min(days_ago) FILTER (own) AS since_visit,
        min(days_ago) FILTER (own AND violation) AS since_violation,
        arg_min_null(violation, days_ago) FILTER (own) AS last_violation
    FROM weighed
    GROUP BY holding
),
timed AS (
    SELECT *, greatest($years - coalesce(days, 0) / 365.25, 1) AS years
    FROM totals LEFT JOIN gaps USING (holding)
)
SELECT
    holding,
    visits / years AS visits_per_year,
    if(visits = 0, 0, violations * ratio(visits, results)) / years AS violations_per_year,
    suspicions / years AS suspicion_visits_per_year,
    if(other_visits = 0, 0, other_violations * ratio(other_visits, other_results)) / years
        AS other_violations_per_year,
    violation_share,
    -- A gap may hide a later visit.
    if(days_since_gap < since_visit, NULL, since_visit) AS days_since_visit,
    if(days_since_gap < since_violation, NULL, since_violation) AS days_since_violation,
    if(days_since_gap < since_visit, NULL, last_violation) AS last_visit_violation
FROM timed;
