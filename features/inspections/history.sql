-- One row per holding. Visits come years apart, so all of them count, not only those of the window.
-- A rate counts the visits of the time that it divides by: $first_day to $last_day, less the gaps.
WITH lost_days AS (
    -- A gap in findings costs the results of a year whose visits do not state them.
    SELECT canton, day, list_contains(lacking, 'inspections') AS visits_lost
    FROM gap_days
    WHERE visits_lost OR year(day) IN (
        SELECT year(inspected_on) FROM visits GROUP BY ALL HAVING NOT bool_or(passes_stated)
    )
),
timed AS (
    SELECT
        canton,
        greatest($years - count(*) FILTER (inside AND visits_lost) / 365.25, 1) AS years,
        greatest($years - count(*) FILTER (inside) / 365.25, 1) AS result_years,
        $as_of::DATE - max(day) FILTER (visits_lost) AS since_visits_lost,
        $as_of::DATE - max(day) AS since_results_lost
    FROM (SELECT DISTINCT canton FROM holdings)
    LEFT JOIN (SELECT *, day BETWEEN $first_day AND $last_day AS inside FROM lost_days) USING (canton)
    GROUP BY canton
),
weighed AS (
    SELECT *, species = $species AS own, $as_of::DATE - inspected_on AS days_ago,
        inspected_on BETWEEN $first_day AND $last_day AND NOT in_gap AS counts,
        counts AND violation AND day IS NULL AS failed,
        if(own AND kind <> 'follow_up' AND violation IS NOT NULL,
            visit_weight(announced, days_ago, $half_life), 0) AS weight
    FROM visits
    SEMI JOIN wanted USING (holding)
    LEFT JOIN lost_days ON lost_days.canton = visits.canton AND day = inspected_on
),
totals AS (
    SELECT
        holding,
        count(*) FILTER (own AND counts) AS visits,
        count(violation) FILTER (own AND counts) AS results,
        count(*) FILTER (own AND counts AND kind = 'suspicion') AS suspicions,
        count(*) FILTER (own AND failed) AS violations,
        count(*) FILTER (NOT own AND failed) AS other_violations,
        ratio(sum(if(violation, weight, 0)), sum(weight)) AS violation_share,
        min(days_ago) FILTER (own) AS since_visit,
        min(days_ago) FILTER (own AND violation) AS since_violation,
        arg_min_null(violation, days_ago) FILTER (own) AS last_violation
    FROM wanted LEFT JOIN weighed USING (holding)
    GROUP BY holding
)
SELECT
    holding,
    visits / years AS visits_per_year,
    if(visits > 0 AND results = 0, NULL, violations / result_years) AS violations_per_year,
    suspicions / years AS suspicion_visits_per_year,
    other_violations / result_years AS other_violations_per_year,
    violation_share,
    -- A gap may hide a later one.
    if(since_visits_lost < since_visit, NULL, since_visit) AS days_since_visit,
    if(since_results_lost < since_violation, NULL, since_violation) AS days_since_violation,
    if(since_visits_lost < since_visit, NULL, last_violation) AS last_visit_violation
FROM totals JOIN holdings USING (holding) JOIN timed USING (canton);
