-- One row per animal and day with a sample, with the day's last known holding and group.
SELECT
    animal_id, date_trunc('day', a.time) AS time,
    arg_max(holding_id, a.time) AS holding_id, arg_max("group", a.time) AS "group"
FROM accelerations AS a
GROUP BY 1, 2
ORDER BY 1, 2;
