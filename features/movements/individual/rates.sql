-- One row per holding, from its `tally`. The named features use the whole window; the others its
-- covered part, with the last year set against the years before.
WITH counts AS (
    SELECT
        *, days / 365.25 AS years, covered_days / 365.25 AS covered_years, last_days / 365.25 AS last_years
    FROM tally
)
SELECT
    holding,
    years AS animal_years,
    covered_years / $years AS mean_herd_size,
    100 * ratio(deaths, years) AS deaths_per_100_animal_years,
    100 * ratio(covered_calf_deaths, covered_births - covered_stillbirths) AS calf_deaths_per_100_births,
    ratio(stillbirths, births) AS stillbirth_share,
    ratio(lost, departures) AS lost_share,
    covered_lost / $years AS lost_per_year,
    ratio(covered_late_notices, covered_notices) AS late_share,
    100 * change(last_deaths, last_years, covered_deaths, covered_years) AS death_rate_change,
    change(last_stillbirths, last_births, covered_stillbirths, covered_births) AS stillbirth_share_change,
    change(last_late_notices, last_notices, covered_late_notices, covered_notices) AS late_share_change,
    growth(last_years, covered_years, $years) AS herd_size_change,
    counted(covered_deaths, covered_years) AS death_rate_counts,
    counted(covered_stillbirths, covered_births) AS stillbirth_share_counts,
    counted(lost, departures) AS lost_share_counts,
    counted(covered_late_notices, covered_notices) AS late_share_counts,
    coalesce(head_count, 0) AS head_count
FROM counts
LEFT JOIN (SELECT holding, count(*) AS head_count FROM present GROUP BY holding) USING (holding);
