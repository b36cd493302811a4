-- One row per holding and kind of event.
SELECT
    holding,
    event,
    count_if(event_date >= $covered) / $years AS "{event}_per_year",
    ratio(count_if(coalesce(event_date - born_on > 365 AND cow_since > event_date, false)), count(female))
        AS "{event}_heifer_share",
    ratio(count_if(coalesce(cow_since <= event_date, false)), count(female)) AS "{event}_cow_share",
    percentiles(CASE WHEN event NOT IN ('birth', 'stillbirth') THEN (event_date - born_on)::INTEGER END)
        AS "{event}_age_p{percentile}",
    percentiles(delay) AS "{event}_delay_p{percentile}"
FROM recent
WHERE event_date >= $start
GROUP BY holding, event;
