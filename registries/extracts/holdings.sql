-- `holdings`: one row per holding. `holding_species`: one row per holding and species named there.

-- Latitude and longitude follow swisstopo's approximate formulas, good to a few metres.
CREATE TABLE holdings AS
WITH lv95 AS (
    SELECT DISTINCT * EXCLUDE (species) REPLACE (
        min(canton) OVER (PARTITION BY lower(canton)) AS canton,
        lv95_east(east, north) AS east,
        lv95_north(east, north) AS north,
        if(lat = 0 AND lon = 0, NULL, lat) AS lat,
        if(lat = 0 AND lon = 0, NULL, lon) AS lon
    )
    FROM raw_holdings
), from_bern AS (
    SELECT *, (east - 2.6e6) / 1e6 AS y, (north - 1.2e6) / 1e6 AS x FROM lv95
)
SELECT
    holding, holding_id, canton, holding_type, zone, east, north,
    coalesce(lat, (16.9023892 + 3.238272 * x - 0.270978 * y * y - 0.002528 * x * x
        - 0.0447 * y * y * x - 0.0140 * x * x * x) * 100 / 36) AS lat,
    coalesce(lon, (2.6779094 + 4.728982 * y + 0.791484 * y * x + 0.1306 * y * x * x
        - 0.0436 * y * y * y) * 100 / 36) AS lon,
    opened_on, closed_on
FROM from_bern JOIN holding_keys USING (holding_id)
ORDER BY holding;

CREATE TABLE holding_species AS
SELECT DISTINCT holding, unnest(string_split(species, ',')) AS species
FROM raw_holdings JOIN holding_keys USING (holding_id)
ORDER BY ALL;
