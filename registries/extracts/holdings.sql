-- `holdings`: one row per holding. `holding_species`: one row per holding and species named there.

CREATE TABLE holdings AS
WITH on_grid AS (
    SELECT DISTINCT * EXCLUDE (species) REPLACE (
        min(canton) OVER (PARTITION BY regexp_replace(lower(strip_accents(canton)), '^0+(\d+)$', '\1')) AS canton,
        grid_east(east, north) AS east,
        grid_north(east, north) AS north,
        if(lat = 0 AND lon = 0, NULL, lat) AS lat,
        if(lat = 0 AND lon = 0, NULL, lon) AS lon
    )
    FROM raw_holdings
)
SELECT
    holding, holding_id, canton, holding_type, zone, east, north,
    coalesce(lat, grid_lat(east, north)) AS lat,
    coalesce(lon, grid_lon(east, north)) AS lon,
    opened_on, closed_on
FROM on_grid JOIN holding_keys USING (holding_id)
ORDER BY holding;

CREATE TABLE holding_species AS
SELECT DISTINCT holding, unnest(string_split(species, ',')) AS species
FROM raw_holdings JOIN holding_keys USING (holding_id)
ORDER BY ALL;
