-- One row per pair of holdings and day with a move in the last 13 weeks.
SELECT DISTINCT came_from AS origin, holding AS destination, event_date - $as_of::DATE AS day
FROM known_history
WHERE came_from IS NOT NULL AND event_date >= $as_of::DATE - $trade_days::INTEGER;
