-- One row per holding.
SELECT holding_id, opened_on::TIMESTAMP AS opened_on, lat, lon FROM holdings ORDER BY holding_id;
