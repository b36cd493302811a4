-- One row per open holding that keeps the species according to any table. Where movements show
-- who keeps it today, a visit from before the window is no evidence of that.
SELECT holding, holding_id, canton::VARCHAR AS canton, holding_type::VARCHAR AS holding_type,
    zone::VARCHAR AS zone
FROM holdings
WHERE coalesce(opened_on < $as_of, true) AND coalesce(closed_on >= $as_of, true)
    AND coalesce(NOT list_contains($unranked_types, holding_type::VARCHAR), true)
    AND holding IN (
        SELECT holding FROM keepers
        UNION ALL SELECT holding FROM holding_species WHERE species = $species
        UNION ALL SELECT holding FROM declared WHERE species = $species AND head_count > 0
        UNION ALL SELECT holding FROM inspections
        WHERE species = $species AND known_on < $as_of AND (inspected_on >= $start OR NOT $traced)
    )
ORDER BY holding;
