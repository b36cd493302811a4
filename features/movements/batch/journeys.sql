-- One row per holding that sent a load. A pair that `travel_times` lacks is estimated:
-- roads are 1.35 times the great circle, and a lorry averages 50 km/h.
WITH pairs AS (
    SELECT
        pair.origin,
        pair.destination,
        b.holding_type IS NOT DISTINCT FROM 'abattoir' AS slaughter,
        coalesce(route.km, 1.35 * 2 * 6371 * asin(sqrt(
            sin(radians(b.lat - a.lat) / 2) ** 2
            + cos(radians(a.lat)) * cos(radians(b.lat)) * sin(radians(b.lon - a.lon) / 2) ** 2
        ))) AS road_km,
        coalesce(route.minutes, road_km / 50 * 60) AS road_minutes
    FROM (SELECT DISTINCT origin, destination FROM loads WHERE origin IN (FROM wanted)) AS pair
    JOIN holdings AS a ON a.holding = pair.origin
    LEFT JOIN holdings AS b ON b.holding = pair.destination
    LEFT JOIN travel_times AS route
        ON route.origin = pair.origin AND route.destination = pair.destination
)
SELECT
    origin AS holding,
    quantile_cont(road_km, $quantiles) FILTER (slaughter) AS "km_to_abattoirs_p{percentile}",
    quantile_cont(road_km, $quantiles) FILTER (NOT slaughter) AS "km_to_farms_p{percentile}",
    quantile_cont(road_minutes, $quantiles) FILTER (slaughter) AS "minutes_to_abattoirs_p{percentile}",
    quantile_cont(road_minutes, $quantiles) FILTER (NOT slaughter) AS "minutes_to_farms_p{percentile}"
FROM loads
JOIN pairs USING (origin, destination)
GROUP BY origin;
