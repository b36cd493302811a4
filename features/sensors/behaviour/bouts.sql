-- One row per animal, target and bout. Spans that meet, at the edge of a piece, are one bout.
CREATE TABLE bouts AS
WITH marked AS (
    SELECT *,
        (label = lag(label) OVER earlier AND opens - lag(closes) OVER earlier <= $slack)
            IS NOT TRUE AS is_new
    FROM spans
    WINDOW earlier AS (PARTITION BY animal, target ORDER BY opens)
),
numbered AS (
    SELECT *, count_if(is_new) OVER (PARTITION BY animal, target ORDER BY opens) AS bout
    FROM marked
)
SELECT animal, target, label, min(opens) AS opens, max(closes) AS closes
FROM numbered
GROUP BY animal, target, label, bout;

COPY (
    SELECT
        animal_id, target, label,
        make_timestamp(opens) AS start, make_timestamp(closes) AS "end",
        (closes - opens) / 60e6 AS minutes
    FROM bouts JOIN sensor_animals USING (animal)
    ORDER BY animal, target, opens
) TO $file (FORMAT parquet);
