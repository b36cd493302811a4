-- One row per region: its holdings, and those located within the extent less those outside.
-- Swapped axes show nothing: the Dutch grid, read so, lies in Switzerland.

SELECT canton, count(*), coalesce(sum(CASE
    WHEN latitude + longitude IS NULL THEN 0
    WHEN latitude BETWEEN $extent[1] AND $extent[2] AND longitude BETWEEN $extent[3] AND $extent[4]
        THEN (NOT swapped)::INTEGER
    ELSE -1
END), 0)
FROM (
    SELECT
        canton,
        coalesce(east < north, false) AS swapped,
        coalesce(grid_lat(grid_east(east, north), grid_north(east, north)), nullif(lat, 0)) AS latitude,
        coalesce(grid_lon(grid_east(east, north), grid_north(east, north)), lon) AS longitude
    FROM holdings
)
GROUP BY canton;
