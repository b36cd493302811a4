-- No rows. Inspectors do not know why they were sent, so the ledger's `grounds` decide which
-- visits are a sample of farms. No feature depends on the kinds that this changes.
UPDATE inspections
SET kinds = [if(grounds.ground IN ('risk', 'random'), grounds.ground, 'other')]
FROM grounds JOIN holdings USING (holding_id)
WHERE inspections.holding = holdings.holding AND inspections.inspected_on = grounds.completed_on
    AND grounds.ground IN ('risk', 'random', 'complaint', 'added')
    AND NOT list_has_any(coalesce(inspections.kinds, []), ['suspicion', 'follow_up']);
