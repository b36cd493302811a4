-- One row per holding and programme other than BTS and RAUS.
SELECT DISTINCT holding, programme, true AS "in_programme_{programme}"
FROM joined
WHERE current AND programme NOT IN ('BTS', 'RAUS');
