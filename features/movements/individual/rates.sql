-- One row per holding. The named features use the whole window; the others its covered part,
-- with the last year set against the years before.
WITH flagged AS (
    SELECT
        *,
        event_date >= $start AS in_window,
        event_date >= $covered AS covered,
        event_date >= $last_year AS last_year,
        event = 'departure' AND event_date <= $as_of::DATE - $lost_after::INTEGER AS traceable,
        delay > if(event IN ('birth', 'stillbirth'), $days_to_notify_birth, $days_to_notify) AS late
    FROM recent
),
counts AS (
    SELECT
        holding,
        count_if(opens_stay AND until = $as_of) AS head_count,
        sum(if(opens_stay, greatest(until - greatest(event_date, $start), 0), 0)) / 365.25 AS years,
        sum(if(opens_stay, greatest(until - greatest(event_date, $covered), 0), 0)) / 365.25 AS covered_years,
        sum(if(opens_stay, greatest(until - greatest(event_date, $last_year), 0), 0)) / 365.25 AS last_years,
        count_if(event = 'death' AND in_window) AS deaths,
        count_if(event = 'death' AND covered) AS covered_deaths,
        count_if(event = 'death' AND last_year) AS last_deaths,
        count_if(event = 'death' AND covered AND coalesce(event_date - born_on <= $calf_days, false)) AS calf_deaths,
        count_if(event = 'stillbirth' AND in_window) AS stillbirths,
        count_if(event = 'stillbirth' AND covered) AS covered_stillbirths,
        count_if(event = 'stillbirth' AND last_year) AS last_stillbirths,
        count_if(event IN ('birth', 'stillbirth') AND in_window) AS births,
        count_if(event IN ('birth', 'stillbirth') AND covered) AS covered_births,
        count_if(event IN ('birth', 'stillbirth') AND last_year) AS last_births,
        count_if(traceable) AS departures,
        count_if(traceable AND until = $as_of) AS lost,
        count_if(traceable AND until = $as_of AND covered) AS covered_lost,
        count_if(covered AND delay IS NOT NULL) AS notices,
        count_if(last_year AND delay IS NOT NULL) AS last_notices,
        count_if(covered AND coalesce(late, false)) AS late_notices,
        count_if(last_year AND coalesce(late, false)) AS last_late_notices
    FROM flagged
    GROUP BY holding
)
SELECT
    holding,
    head_count,
    years AS animal_years,
    covered_years / $years AS mean_herd_size,
    100 * ratio(deaths, years) AS deaths_per_100_animal_years,
    100 * ratio(calf_deaths, covered_births - covered_stillbirths) AS calf_deaths_per_100_births,
    ratio(stillbirths, births) AS stillbirth_share,
    ratio(lost, departures) AS lost_share,
    covered_lost / $years AS lost_per_year,
    ratio(late_notices, notices) AS late_share,
    100 * change(last_deaths, last_years, covered_deaths, covered_years) AS death_rate_change,
    change(last_stillbirths, last_births, covered_stillbirths, covered_births) AS stillbirth_share_change,
    change(last_late_notices, last_notices, late_notices, notices) AS late_share_change,
    growth(last_years, covered_years, $years) AS herd_size_change,
    counted(covered_deaths, covered_years) AS death_rate_counts,
    counted(covered_stillbirths, covered_births) AS stillbirth_share_counts,
    counted(lost, departures) AS lost_share_counts,
    counted(late_notices, notices) AS late_share_counts
FROM counts;
