-- pieces: one row per animal and quarter of a day with a sample, numbered by animal and time.
SET VARIABLE piece_length = $piece;

CREATE OR REPLACE TABLE pieces AS
SELECT (row_number() OVER (ORDER BY animal, quarter) - 1)::INTEGER AS piece, *
FROM (
    SELECT animal, animal_id, period_of(opens, $piece) AS quarter, sum(samples)::BIGINT AS samples
    FROM slots JOIN sensor_animals USING (animal_id)
    GROUP BY ALL
);

SELECT animal, samples FROM pieces ORDER BY piece;
