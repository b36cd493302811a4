-- One row per animal and day with a sample, with the day's last known holding and group.
SELECT
    animal_id, date_trunc('day', opens) AS time,
    arg_max(holding_id, opens) AS holding_id, arg_max("group", opens) AS "group"
FROM slots
GROUP BY 1, 2
ORDER BY 1, 2;
