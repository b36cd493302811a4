-- No rows: coordinates on an unknown grid stay as they are, and give no place on the globe.

CREATE OR REPLACE MACRO grid_east(a, b) AS a;
CREATE OR REPLACE MACRO grid_north(a, b) AS b;
CREATE OR REPLACE MACRO grid_lat(e, n) AS NULL::DOUBLE;
CREATE OR REPLACE MACRO grid_lon(e, n) AS NULL::DOUBLE;
