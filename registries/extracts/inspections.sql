-- `inspections`: one row per holding, species, day of the visit and day on which rows of it became
-- known. `findings`: one row per finding and visit. `claims`: one row per finding and row of a
-- visit that it could belong to.

-- A row that says "never inspected" may be the only sign that a holding keeps the species.
INSERT INTO holding_species
SELECT holding, species
FROM raw_inspections i JOIN links_of('inspections') ON source_id = i.holding_id
SEMI JOIN holdings USING (holding)
WHERE inspected_on IS NULL
EXCEPT FROM holding_species;

DELETE FROM raw_inspections WHERE inspected_on IS NULL;

CREATE TABLE visit_rows AS
SELECT i.*, holding, shares, k.holding_id AS own_id, greatest(inspected_on, reported_on) AS known_on
FROM raw_inspections i
JOIN links_of('inspections') ON source_id = i.holding_id
JOIN holding_keys k USING (holding);

CREATE TABLE inspections AS
SELECT
    holding, species, inspected_on, known_on,
    bool_or(violation) AS violation,
    bool_or(inspection_id IS NOT NULL) AS numbered,
    list(DISTINCT kind) FILTER (kind IS NOT NULL) AS kinds,
    bool_and(announced) AS announced,
    min(visit_id) AS visit_id,
    min(inspector_id) AS inspector_id
FROM visit_rows
GROUP BY ALL
ORDER BY ALL;

-- Of several visits with its number, a finding is not that of one recorded as passed.
CREATE TABLE claims AS
SELECT
    f.rowid AS finding, f.inspection_id, category, severity,
    holding, shares, v.species, v.inspected_on, known_on
FROM raw_findings f
JOIN visit_rows v USING (inspection_id)
WHERE coalesce(f.species = v.species, true)
    AND coalesce(f.inspected_on = v.inspected_on, true)
    AND coalesce(ltrim(f.holding_id, '0') IN (ltrim(v.holding_id, '0'), ltrim(own_id, '0')), true)
QUALIFY bool_or(violation IS NOT false) OVER (PARTITION BY finding, holding, v.inspected_on)
    OR bool_and(violation IS false) OVER (PARTITION BY finding);

CREATE TABLE findings AS
SELECT holding, species, inspected_on, category, severity, min(known_on) AS known_on
FROM claims
GROUP BY finding, holding, species, inspected_on, category, severity
ORDER BY ALL;

DROP TABLE visit_rows;
