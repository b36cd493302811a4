-- No rows: a herd's total is marked as a fault where its categories are listed too.

UPDATE livestock SET _faults = [fault('', $problem, '')]
WHERE is_total(category) AND _faults IS NULL AND EXISTS (
    FROM livestock other
    WHERE other.holding_id = livestock.holding_id AND other.year = livestock.year
        AND other.species = livestock.species AND NOT is_total(other.category)
);
