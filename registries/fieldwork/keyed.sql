-- `inspectors`: one row per inspector. `absences`, `contacts`, `car_times`: as they were delivered.

CREATE TABLE inspectors AS
WITH people AS (
    SELECT
        inspector_id, min(canton) AS canton, min(days_per_month) AS days_per_month,
        grid_east(min(east), min(north)) AS east, grid_north(min(east), min(north)) AS north,
        min(lat) FILTER (lat <> 0 OR lon <> 0) AS lat, min(lon) FILTER (lat <> 0 OR lon <> 0) AS lon,
        if(bool_or(species IS NULL AND barred IS NULL), NULL, string_agg(species, ',')) AS species,
        string_agg(barred, ',') AS barred
    FROM raw_inspectors
    GROUP BY inspector_id
), barred AS (
    SELECT inspector_id, list(DISTINCT holding_id ORDER BY holding_id) AS holdings
    FROM (SELECT inspector_id, unnest(listed_numbers(barred)) AS number FROM people)
    JOIN holding_keys ON loose_number(holding_id) = number
    GROUP BY inspector_id
)
SELECT
    inspector_id,
    coalesce((SELECT min(h.canton) FROM holdings h WHERE lower(h.canton) = lower(p.canton)), canton)
        AS canton,
    east, north, coalesce(lat, grid_lat(east, north)) AS lat, coalesce(lon, grid_lon(east, north)) AS lon,
    days_per_month,
    list_sort(list_distinct(coalesce(string_split(species, ','), []))) AS species,
    coalesce(barred.holdings, []) AS barred,
    p.barred IS NOT NULL AND barred.holdings IS NULL AS bars_nobody_known
FROM people p LEFT JOIN barred USING (inspector_id);

CREATE TABLE absences AS FROM raw_absences;

CREATE TABLE contacts AS
SELECT k.holding_id, c.* EXCLUDE (holding_id)
FROM raw_contacts c
JOIN links_of('contacts') l ON l.source_id = c.holding_id
JOIN holding_keys k USING (holding);

CREATE TABLE car_times AS FROM raw_car_times;
