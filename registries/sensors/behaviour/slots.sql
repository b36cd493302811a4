-- slots: one row per animal and two minutes with a sample. It spares later steps a pass over all.
-- sensor_animals: one row per animal. sensor_labels: one row per target and spelling of a label.
CREATE MACRO period_of(time, length) AS (epoch_us(time) - epoch_us(DATE '1900-01-01')) // length;

CREATE TABLE slots AS
SELECT
    animal_id, period_of(time, $slot) AS slot,
    min(time) AS opens, max(time) AS closes, count(*) AS samples,
    [avg(x), avg(y), avg(z)] AS mean,
    avg(x::DOUBLE * x + y::DOUBLE * y + z::DOUBLE * z) AS mean_square,
    arg_max(holding_id, time) AS holding_id, arg_max("group", time) AS "group"
FROM accelerations
GROUP BY animal_id, slot;

CREATE TABLE sensor_animals AS
SELECT (row_number() OVER (ORDER BY animal_id) - 1)::INTEGER AS animal, animal_id
FROM (SELECT DISTINCT animal_id FROM slots);

CREATE TABLE sensor_labels (target VARCHAR, label VARCHAR, class TINYINT);
