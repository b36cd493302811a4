-- One row per drive that has no car time yet, in cantons with inspectors: between each holding
-- and its nearest neighbours, one way, and to it from the nearest bases.
WITH farms AS (
    SELECT holding_id, canton, lat, lon FROM holdings
    WHERE lat + lon IS NOT NULL AND canton IN (SELECT canton FROM inspectors)
        AND coalesce(closed_on > today(), true)
), neighbours AS (
    SELECT a.holding_id AS one, unnest(arg_min(
        b.holding_id, (a.lat - b.lat) ** 2 + ((a.lon - b.lon) * cos(radians(a.lat))) ** 2, $neighbours
    )) AS other
    FROM farms a JOIN farms b ON a.canton = b.canton AND a.holding_id <> b.holding_id
    GROUP BY one
), bases AS (
    SELECT holding_id, unnest(arg_min(
        inspector_id, (f.lat - i.lat) ** 2 + ((f.lon - i.lon) * cos(radians(f.lat))) ** 2, $bases
    )) AS inspector_id
    FROM farms f JOIN inspectors i USING (canton)
    WHERE i.lat + i.lon IS NOT NULL
    GROUP BY holding_id
), wanted AS (
    SELECT least(one, other) AS origin_id, NULL AS inspector_id, greatest(one, other) AS destination_id
    FROM neighbours
    UNION SELECT NULL, inspector_id, holding_id FROM bases
    EXCEPT SELECT origin_id, inspector_id, destination_id FROM car_times
    EXCEPT SELECT destination_id, inspector_id, origin_id FROM car_times
)
SELECT
    origin_id, inspector_id, coalesce(o.lat, i.lat), coalesce(o.lon, i.lon),
    destination_id, d.lat, d.lon
FROM wanted
LEFT JOIN farms o ON o.holding_id = origin_id
LEFT JOIN inspectors i USING (inspector_id)
JOIN farms d ON d.holding_id = destination_id
ORDER BY ALL;
