-- `visits`: one row per holding, species and day, from the rows known before $before.
-- `violation` is missing where the result is not known.
-- `holding_gaps`: one row per holding and gap in its canton's inspections or findings.
CREATE OR REPLACE TEMP TABLE holding_gaps AS
SELECT holding, gap."table" AS source, gap.start AS first_day, gap."end" AS last_day
FROM (SELECT unnest($gaps::STRUCT("table" TEXT, canton TEXT, start DATE, "end" DATE)[]) AS gap)
JOIN holdings ON coalesce(gap.canton = holdings.canton::VARCHAR, true);

CREATE OR REPLACE TEMP TABLE visits AS
WITH recorded AS (
    SELECT
        holding, species, inspected_on,
        bool_or(violation) AS stated,
        bool_or(numbered) AS numbered,
        list_sort(list_distinct(flatten(list(kinds)))) AS stated_kinds,
        coalesce(bool_and(announced), true) AS announced,
        min(visit_id) AS visit_id,
        min(inspector_id) AS inspector_id
    FROM inspections
    WHERE known_on < $before
    GROUP BY ALL
),
joined AS (
    SELECT
        recorded.*,
        found IS NOT NULL AS found,
        coalesce(lacking, []) AS lacking,
        if(len(stated_kinds) > 0, stated_kinds, ['routine']) AS kinds,
        -- Where an office writes its passes down, an empty result is pending.
        count(*) FILTER (NOT stated) OVER (PARTITION BY year(inspected_on)) > 0
            OR count(*) FILTER (NOT stated) OVER ()
                >= count(*) FILTER (stated IS NULL AND found IS NULL) OVER () AS passes_stated
    FROM recorded
    LEFT JOIN (
        SELECT DISTINCT holding, species, inspected_on, true AS found
        FROM findings WHERE known_on < $before
    ) USING (holding, species, inspected_on)
    LEFT JOIN (
        SELECT holding, inspected_on, list(source) AS lacking
        FROM recorded JOIN holding_gaps USING (holding)
        WHERE inspected_on BETWEEN first_day AND last_day
        GROUP BY ALL
    ) USING (holding, inspected_on)
)
SELECT
    holding, species, inspected_on, kinds, announced, visit_id, inspector_id,
    list_filter($kinds_by_precedence, lambda kind: list_contains(kinds, kind))[1] AS kind,
    list_contains(lacking, 'inspections') AS in_gap,
    -- Its findings, if any, are on record.
    found OR (numbered AND $with_findings AND NOT list_contains(lacking, 'findings')) AS itemised,
    CASE
        WHEN stated IS NOT NULL THEN stated
        WHEN found THEN true
        WHEN itemised AND NOT passes_stated THEN false
    END AS violation
FROM joined;
