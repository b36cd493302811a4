-- One row per holding and kind of event.
SELECT
    holding,
    event,
    count_if(event_date >= $covered) / $years AS "{event}_per_year",
    ratio(count_if(coalesce(event_date - born_on > $young_days AND cow_since > event_date, false)), count(female))
        AS "{event}_heifer_share",
    ratio(count_if(coalesce(cow_since <= event_date, false)), count(female)) AS "{event}_cow_share",
    quantile_cont(if(event IN ('birth', 'stillbirth'), NULL, (event_date - born_on)::INTEGER), $quantiles)
        AS "{event}_age_p{percentile}",
    quantile_cont(delay, $quantiles) AS "{event}_delay_p{percentile}"
FROM recent
WHERE event_date >= $start
GROUP BY holding, event;
