-- `motionless`: one row per stretch in which a sensor lay stiller, and for longer, than an animal can.
-- Its samples are deleted. Sizes are shares of gravity, so that the unit does not matter.
CREATE TABLE motionless AS
WITH judged AS (
    SELECT *,
        list_distance(mean, [0, 0, 0]) AS gravity,
        (mean_square - gravity ** 2) / 3 < ($tremor * gravity) ** 2 AS still,
        list_distance(mean, lag(mean) OVER earlier) < $turn * gravity
            AND slot - lag(slot) OVER earlier <= $longest_gap // $slot AS stayed
    FROM slots
    WINDOW earlier AS (PARTITION BY animal_id ORDER BY slot)
),
numbered AS (
    SELECT *,
        count_if((still AND stayed) IS NOT TRUE) OVER (PARTITION BY animal_id ORDER BY slot) AS run
    FROM judged
)
SELECT animal_id, min(opens) AS opens, max(closes) AS closes, sum(samples)::BIGINT AS samples
FROM numbered
WHERE still
GROUP BY animal_id, run
HAVING epoch_us(max(closes)) - epoch_us(min(opens)) >= $least;

DELETE FROM accelerations AS a USING motionless AS m
WHERE a.animal_id = m.animal_id AND a.time BETWEEN m.opens AND m.closes;

DELETE FROM slots AS s USING motionless AS m
WHERE s.animal_id = m.animal_id AND s.opens BETWEEN m.opens AND m.closes;

SELECT animal, epoch_us(opens), epoch_us(closes), samples
FROM motionless JOIN sensor_animals USING (animal_id);
