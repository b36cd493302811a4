-- One row per target and spelling of a label, the most used first.
SELECT target, label
FROM (
    SELECT 'behaviour' AS target, behaviour AS label, count(*) AS samples
    FROM accelerations GROUP BY ALL
    UNION ALL
    SELECT 'posture', posture, count(*) FROM accelerations GROUP BY ALL
)
WHERE trim(label) <> ''
ORDER BY samples DESC, label
LIMIT $most;
