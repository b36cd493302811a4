-- One row per holding.
SELECT
    holding_id, canton::VARCHAR AS canton, holding_type::VARCHAR AS holding_type,
    opened_on::TIMESTAMP AS opened_on, closed_on::TIMESTAMP AS closed_on, lat, lon,
    east, north
FROM holdings
ORDER BY holding_id;
