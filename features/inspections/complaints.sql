-- One row per holding, species and day with a complaint. Several make one, urgent if any is.
SELECT
    holding_id,
    species::VARCHAR AS species,
    received_on::TIMESTAMP AS received_on,
    if(bool_or(urgency = 'urgent'), 'urgent', 'normal') AS urgency,
    string_agg(DISTINCT note, ' / ' ORDER BY note) AS note
FROM complaints
JOIN holding_keys USING (holding)
GROUP BY holding_id, species, received_on
ORDER BY ALL;
