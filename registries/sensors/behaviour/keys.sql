-- sensor_animals: one row per animal. sensor_labels: one row per target and spelling of a label.
CREATE TABLE sensor_animals AS
SELECT (row_number() OVER (ORDER BY animal_id) - 1)::INTEGER AS animal, animal_id
FROM (SELECT DISTINCT animal_id FROM accelerations);

CREATE TABLE sensor_labels (target VARCHAR, label VARCHAR, class TINYINT);
