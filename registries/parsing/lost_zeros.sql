-- One row per part of `holdings` that writes another part's numbers without their leading zeros.

SELECT _part, min(holding_id)
FROM holdings
WHERE holding_id IN (SELECT ltrim(holding_id, '0') FROM holdings WHERE holding_id LIKE '0%')
    AND _part NOT IN (SELECT _part FROM holdings WHERE holding_id LIKE '0%')
GROUP BY _part
ORDER BY _part;
