-- One row per holding that received pigs. Only receivers notify, so delays are theirs.
WITH arrivals AS (
    SELECT *, destination AS holding, event_date >= $last_year AS last_year,
        delay > $days_to_notify AS late
    FROM loads
    WHERE event_date >= $covered AND destination IN (FROM wanted)
)
SELECT
    holding,
    sum(head_count) / $years AS pigs_in_per_year,
    count(*) / $years AS loads_in_per_year,
    avg(head_count) AS pigs_per_load_in,
    growth(sum(if(last_year, head_count, 0)), sum(head_count), $years) AS pigs_in_change,
    quantile_cont(delay, $quantiles) AS "arrival_delay_p{percentile}",
    counted(count(*) FILTER (late), count(delay)) AS late_share_counts,
    ratio(count(*) FILTER (late), count(delay)) AS late_share,
    change(
        count(*) FILTER (last_year AND late), count(delay) FILTER (last_year),
        count(*) FILTER (late), count(delay)
    ) AS late_share_change
FROM arrivals
GROUP BY holding;
