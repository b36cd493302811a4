-- One row per pair of located holdings between which loads travelled and that has no travel time.

SELECT o.holding_id, d.holding_id, o.lat, o.lon, d.lat, d.lon
FROM (SELECT DISTINCT origin, destination FROM (FROM pig_transports UNION ALL BY NAME FROM transports) WHERE origin <> destination) pairs
ANTI JOIN travel_times USING (origin, destination)
JOIN holdings o ON o.holding = origin
JOIN holdings d ON d.holding = destination
WHERE o.lat + o.lon + d.lat + d.lon IS NOT NULL
ORDER BY ALL;
