-- One row per holding that sent pigs.
SELECT
    origin AS holding,
    sum(head_count) / $years AS pigs_out_per_year,
    count(*) / $years AS loads_out_per_year,
    avg(head_count) AS pigs_per_load_out,
    growth(sum(if(event_date >= $last_year, head_count, 0)), sum(head_count), $years) AS pigs_out_change,
    ratio(
        sum(if(receiver.holding_type = 'abattoir', head_count, 0)),
        sum(if(receiver.holding_type IS NOT NULL, head_count, 0))
    ) AS slaughter_share
FROM loads
LEFT JOIN holdings AS receiver ON receiver.holding = destination
WHERE event_date >= $covered AND origin IN (FROM wanted)
GROUP BY origin;
