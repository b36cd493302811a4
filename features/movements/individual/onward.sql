-- One row: the window's departures that have had time to be followed up, and the lost ones.
SELECT count(*), count(*) FILTER (until >= $as_of)
FROM known_history
WHERE event = 'departure' AND event_date BETWEEN $start AND $as_of::DATE - $lost_after::INTEGER;
