-- One row per wanted holding.
SELECT holding, lat, lon FROM wanted JOIN holdings USING (holding) ORDER BY holding;
