-- One row per sample, by animal, time and place in the file.
SELECT
    animal, epoch_us(time) AS time, x, y, z,
    coalesce(b.class, -1)::TINYINT AS behaviour,
    coalesce(p.class, -1)::TINYINT AS posture
FROM accelerations AS a
JOIN sensor_animals USING (animal_id)
LEFT JOIN (FROM sensor_labels WHERE target = 'behaviour') AS b ON b.label = a.behaviour
LEFT JOIN (FROM sensor_labels WHERE target = 'posture') AS p ON p.label = a.posture
ORDER BY 1, 2, a.rowid;
