-- `visits`: one row per holding, species and day, from the rows known before $before.
-- `violation` is missing where the result is not known.
-- `gap_days`: one row per canton and day in a gap of its inspections, its findings or both.
CREATE OR REPLACE TEMP TABLE gap_days AS
SELECT canton, day::DATE AS day, list(gap."table") AS lacking
FROM (SELECT unnest($gaps::STRUCT("table" TEXT, canton TEXT, start DATE, "end" DATE)[]) AS gap)
JOIN (SELECT DISTINCT canton FROM holdings) AS c ON coalesce(gap.canton = c.canton::VARCHAR, true),
    generate_series(gap.start, gap."end", INTERVAL 1 DAY) AS days(day)
GROUP BY ALL;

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
joined AS MATERIALIZED (
    SELECT
        recorded.*,
        canton,
        year(inspected_on) AS year,
        found IS NOT NULL AS found,
        coalesce(lacking, []) AS lacking,
        if(len(stated_kinds) > 0, stated_kinds, ['routine']) AS kinds
    FROM recorded
    LEFT JOIN (
        SELECT DISTINCT holding, species, inspected_on, true AS found
        FROM findings WHERE known_on < $before
    ) USING (holding, species, inspected_on)
    LEFT JOIN (SELECT holding, canton FROM holdings) USING (holding)
    LEFT JOIN (SELECT canton, day AS inspected_on, lacking FROM gap_days) USING (canton, inspected_on)
),
results AS (
    SELECT year, count(*) FILTER (NOT stated) AS passes, count(*) FILTER (stated IS NULL AND NOT found) AS empty
    FROM joined
    GROUP BY year
),
-- Where an office writes its passes down, an empty result is pending.
habits AS (
    SELECT year, passes > 0 OR (SELECT sum(passes) >= sum(empty) FROM results) AS passes_stated
    FROM results
)
SELECT
    holding, canton, species, inspected_on, kinds, announced, visit_id, inspector_id, passes_stated,
    list_filter($kinds_by_precedence, lambda kind: list_contains(kinds, kind))[1] AS kind,
    list_contains(lacking, 'inspections') AS in_gap,
    -- Its findings, if any, are on record.
    found OR (numbered AND $with_findings AND NOT list_contains(lacking, 'findings')) AS itemised,
    CASE
        WHEN stated IS NOT NULL THEN stated
        WHEN found THEN true
        WHEN itemised AND NOT passes_stated THEN false
    END AS violation
FROM joined JOIN habits USING (year);
