-- No rows: the Swiss grid, LV95.

-- LV03 is LV95 less a fixed offset, to within 2 m. In both, the easting is the larger number,
-- whichever of the two an office calls x.
CREATE OR REPLACE MACRO grid_east(a, b) AS
    CASE WHEN a + b IS NOT NULL THEN greatest(a, b) + if(greatest(a, b) < 1e6, 2e6, 0) END;

CREATE OR REPLACE MACRO grid_north(a, b) AS
    CASE WHEN a + b IS NOT NULL THEN least(a, b) + if(greatest(a, b) < 1e6, 1e6, 0) END;

-- swisstopo's approximate formulas, good to a few metres. y and x count from Bern, in 1,000 km.
CREATE OR REPLACE MACRO lat_from_bern(y, x) AS (16.9023892 + 3.238272 * x - 0.270978 * y * y
    - 0.002528 * x * x - 0.0447 * y * y * x - 0.0140 * x * x * x) * 100 / 36;
CREATE OR REPLACE MACRO lon_from_bern(y, x) AS (2.6779094 + 4.728982 * y + 0.791484 * y * x
    + 0.1306 * y * x * x - 0.0436 * y * y * y) * 100 / 36;

CREATE OR REPLACE MACRO grid_lat(e, n) AS lat_from_bern((e - 2.6e6) / 1e6, (n - 1.2e6) / 1e6);
CREATE OR REPLACE MACRO grid_lon(e, n) AS lon_from_bern((e - 2.6e6) / 1e6, (n - 1.2e6) / 1e6);
