-- One row per sample, in no order, with its piece and its place in the file.
SELECT
    piece, a.rowid AS row, epoch_us(time) AS time, x, y, z,
    coalesce(b.class, -1)::TINYINT AS behaviour,
    coalesce(p.class, -1)::TINYINT AS posture
FROM accelerations AS a
JOIN pieces ON pieces.animal_id = a.animal_id AND quarter = period_of(time, getvariable('piece_length'))
LEFT JOIN (FROM sensor_labels WHERE target = 'behaviour') AS b ON b.label = a.behaviour
LEFT JOIN (FROM sensor_labels WHERE target = 'posture') AS p ON p.label = a.posture;
