-- One row per holding, from its latest known year. Linked farms' shares are added up.
WITH latest AS (
    SELECT
        holding,
        sum(area_ha::DECIMAL(18, 6))::DOUBLE AS area_ha,
        sum(workforce::DECIMAL(18, 6))::DOUBLE AS workforce,
        sum(livestock_units::DECIMAL(18, 6))::DOUBLE AS livestock_units,
        min(production_system::VARCHAR) AS production_system
    FROM farm_structure
    SEMI JOIN wanted USING (holding)
    WHERE known_on < $as_of AND year >= year($start::DATE)
    GROUP BY holding, year
    QUALIFY year = max(year) OVER (PARTITION BY holding)
)
SELECT
    *,
    ratio(livestock_units, workforce) AS units_per_worker,
    ratio(livestock_units, area_ha) AS units_per_ha
FROM latest;
