-- One row per holding. Its rows are joined in one order, so that names and numbers stay in step.
SELECT
    holding_id,
    if(
        count(DISTINCT COLUMNS(* EXCLUDE (holding_id, _id))) = 1,
        min(COLUMNS(* EXCLUDE (holding_id, _id))),
        string_agg(COLUMNS(* EXCLUDE (holding_id, _id)), ' / ' ORDER BY _id)
    )
FROM (SELECT *, row_number() OVER (ORDER BY c) AS _id FROM (SELECT DISTINCT * FROM contacts) c)
GROUP BY holding_id
ORDER BY holding_id;
