-- `rejects`: one row per row that was not used, with its first fault.

CREATE TABLE rejects ("table" TEXT, file TEXT, row BIGINT, "column" TEXT, problem TEXT);

CREATE MACRO fault(name, problem, cell) AS {
    'column': name,
    'problem': problem,
    'value': coalesce(regexp_replace(left(cell, 60), '\pC', '?', 'g'), '')
};

CREATE MACRO faults_among(checks) AS nullif(list_filter(checks, lambda f: f IS NOT NULL), []);

-- "Total", "Total BE", "BE Ergebnis", or a database's "(240 rows affected)".
CREATE MACRO is_total(cell) AS coalesce(regexp_matches(cell, '(?i)'
    || '^\s*(grand |sub|zwischen|gesamt|sous-)?(totale?|totals|totaal|totaux|summe|somme de|sum:|ergebnis|gesamt|insgesamt)(\s|:|$)'
    || '|\s(total|totale|summe|ergebnis):?\s*$'
    || '|^\s*\(?\d+ (rows?|records?|zeilen|datensätze|lignes)\b'
), false);

-- In place of an identifier, further words are a total: Somme is also a region.
CREATE MACRO is_tally(cell) AS CASE
    WHEN cell IS NULL OR regexp_full_match(cell, '\w*\d') THEN false
    ELSE is_total(cell) OR regexp_matches(cell,
        '(?i)^\s*(sum|somme|somma|summa|count|anzahl|nombre|all|alle|i alt|totalt|totali)\s*(:.*)?$'
    )
END;
