-- One row per holding and animal category in BTS or RAUS.
SELECT
    holding,
    category,
    bool_or(programme = 'BTS') AS "bts_for_{category}",
    bool_or(programme = 'RAUS') AS "raus_for_{category}"
FROM joined
WHERE current AND programme IN ('BTS', 'RAUS')
GROUP BY holding, category;
