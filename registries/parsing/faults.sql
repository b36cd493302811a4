-- `rejects`: one row per row that was not used, with its first fault.

CREATE TABLE rejects ("table" TEXT, file TEXT, row BIGINT, "column" TEXT, problem TEXT);

CREATE MACRO fault(name, problem, cell) AS {
    'column': name,
    'problem': problem,
    'value': coalesce(regexp_replace(left(cell, 60), '\pC', '?', 'g'), '')
};

CREATE MACRO faults_among(checks) AS nullif(list_filter(checks, lambda f: f IS NOT NULL), []);
