-- Up to two rows per animal and day: the least and the greatest value of every other column.
-- That is enough to tell which columns are constant for an animal or for a day.
WITH records AS (
    SELECT date_trunc('day', time) AS time, COLUMNS(lambda c: c NOT IN ('time', $measure))
    FROM measures
)
SELECT animal_id, time, min(COLUMNS(* EXCLUDE (animal_id, time))) FROM records GROUP BY 1, 2
UNION
SELECT animal_id, time, max(COLUMNS(* EXCLUDE (animal_id, time))) FROM records GROUP BY 1, 2;
