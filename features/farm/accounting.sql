-- One row per fate of a holding, with their number. Each holding has the first that applies.
SELECT
    CASE
        WHEN holding_id IN (SELECT holding_id FROM ranked) THEN 'Ranked'
        WHEN closed_on < $as_of THEN 'Not ranked: closed'
        WHEN opened_on >= $as_of THEN 'Not ranked: not yet open'
        WHEN list_contains($unranked_types, holding_type::VARCHAR)
            THEN 'Not ranked: of the type ' || holding_type::VARCHAR
        ELSE 'Not ranked: no table shows that it keeps a ranked species'
    END AS fate,
    count(*) AS holdings
FROM holdings
GROUP BY fate
ORDER BY fate <> 'Ranked', holdings DESC, fate;
