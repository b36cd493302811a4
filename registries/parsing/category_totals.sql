-- No rows: a herd's total is marked as a fault where its categories are listed too.

CREATE OR REPLACE TEMP TABLE total_names AS
SELECT category FROM livestock GROUP BY category HAVING is_total(first(category));

UPDATE livestock SET _faults = [fault('', $problem, '')]
WHERE category IN (FROM total_names) AND _faults IS NULL AND EXISTS (
    FROM livestock other
    WHERE other.holding_id = livestock.holding_id AND other.year = livestock.year
        AND other.species = livestock.species AND NOT is_total(other.category)
);
