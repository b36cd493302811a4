-- No rows: macros that read one cell's text in the forms people write. Each gives NULL for text
-- it cannot read. They are the slow path; plain values never reach them.
-- `list_transform([x], lambda s: ...)[1]` names x, so that it is worked out once.

CREATE MACRO trimmed(cell) AS
    regexp_replace(cell, '^[\s\pZ\x{FEFF}\x{200B}]+|[\s\pZ\x{FEFF}\x{200B}\x1A]+$', '', 'g');

CREATE MACRO is_blank(cell) AS list_contains(missing_words(), coalesce(trimmed(cell), ''));

-- True only for text that `read_text` and `read_id` would leave as it is.
CREATE MACRO is_plain(cell) AS CASE
    WHEN cell IS NULL THEN false
    WHEN strlen(cell) <> length(cell) THEN regexp_full_match(cell, '[A-Za-zÀ-ÿ]{2,}([ -][A-Za-zÀ-ÿ]+)*')
    WHEN if(strlen(cell) > 4, false, list_contains(missing_words(), cell)) THEN false
    WHEN cell < 'A' THEN regexp_matches(cell, '^[0-9A-Za-z_/-]+$')
    ELSE NOT (ends_with(cell, ' ') OR contains(cell, chr(10)) OR contains(cell, chr(9)))
END;

-- Undoes what spreadsheets and data frames do to a number used as a name: 12.0, 1'234, ="012".
CREATE MACRO read_text(cell) AS list_transform([trimmed(cell)], lambda s: CASE
    WHEN regexp_full_match(s, '\d+\.0|\d{1,3}([''’]\d{3})+|="\d+"')
        THEN regexp_replace(s, '\.0$|\D', '', 'g')
    WHEN NOT regexp_full_match(s, spreadsheet_error()) THEN nfc_normalize(s)
END)[1];

-- 1.2E+11 is what is left of an identifier after a spreadsheet rounded it.
CREATE MACRO read_id(cell) AS
    CASE WHEN NOT regexp_matches(cell, '^\s*\d([.,]\d+)?[Ee]\+\d+\s*$|\S\s*\n\s*\S') THEN read_text(cell) END;

-- 1,234 and 1.234 mean either of two numbers. Every other form tells its own decimal mark.
CREATE MACRO is_doubtful_number(cell) AS
    regexp_full_match(cell, '\s*[-+]?[1-9]\d{0,2}[.,]\d{3}\s*');

CREATE MACRO decimal_mark_of(cell) AS CASE
    WHEN NOT regexp_full_match(cell, '\s*[-+]?[\d''’]*[.,][\d.,]*\d\s*') OR is_doubtful_number(cell) THEN NULL
    WHEN regexp_matches(cell, '\.\d{3}\.\d{3}\s*$') THEN ','
    WHEN regexp_matches(cell, ',\d{3},\d{3}\s*$') THEN '.'
    ELSE regexp_extract(cell, '([.,])\d+\s*$', 1)
END;

CREATE MACRO read_number(cell, mark) AS
list_transform([replace(trimmed(cell), '−', '-')], lambda s: try_cast(replace(CASE
    WHEN is_doubtful_number(s) THEN replace(s, CASE mark WHEN '.' THEN ',' WHEN ',' THEN '.' END, '')
    WHEN regexp_full_match(s, '[-+]?\d{1,3}([''’\pZ]\d{3})+([.,]\d+)?')
        THEN regexp_replace(s, '[''’\pZ]', '', 'g')
    WHEN regexp_full_match(s, '[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?') THEN replace(s, ',', '')
    WHEN regexp_full_match(s, '[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?') THEN replace(s, '.', '')
    ELSE s
END, ',', '.') AS DOUBLE))[1];

CREATE MACRO is_number(cell) AS CASE
    WHEN cell IS NULL THEN NULL
    WHEN isfinite(try_cast(cell AS DOUBLE)) THEN true
    WHEN NOT is_blank(cell) THEN read_number(cell, '.') IS NOT NULL
END;

CREATE MACRO is_zero(cell) AS regexp_full_match(cell, '\s*0([.,]0+)?\s*');

CREATE MACRO is_open_end(cell) AS regexp_full_match(cell, '\s*(31.12.99|12.31.99|99.12.31)\s*');

CREATE MACRO starts_like_dotted_date(cell) AS regexp_matches(cell, '^\s*\d\d?\.');

-- 'day' or 'month', whichever must come first in a date like 25/03/2019, else 'either'.
CREATE MACRO first_part_of(cell) AS CASE
    WHEN NOT regexp_matches(cell, '^\s*\d\d?[-/]\d\d?[-/]\d{4}') THEN NULL
    WHEN regexp_matches(cell, '^\s*(1[3-9]|[23]\d)[-/](0?\d|1[012])[-/]') THEN 'day'
    WHEN regexp_matches(cell, '^\s*(0?\d|1[012])[-/](1[3-9]|[23]\d)[-/]') THEN 'month'
    WHEN regexp_extract(cell, '([1-9]\d?)[-/]', 1) <> regexp_extract(cell, '[-/]0?(\d+)', 1) THEN 'either'
END;

-- Day counts this high are Excel's. Lower ones alone could count from 1960 or 1970.
CREATE MACRO is_excel_day(cell) AS regexp_full_match(cell, '\s*(2[6-9]|[3-6]\d)\d{3}([.,]\d+)?\s*');

-- What databases write for "no date".
CREATE MACRO is_no_date(cell) AS
    regexp_matches(cell, '^\s*(9999-|2999-12-31|0000-|0001-01-01|1899-12-3|1900-01-01|31.12.[29]999|0?[01].0?[01].(1900|000[01])|30.12.1899)');

-- A date whose year had two digits, in the last century that does not put it after `horizon`.
CREATE MACRO in_century(moment, horizon) AS list_transform([moment], lambda m: CASE
    WHEN m::DATE > horizon THEN m - INTERVAL 100 YEAR
    WHEN (m + INTERVAL 100 YEAR)::DATE <= horizon THEN m + INTERVAL 100 YEAR
    ELSE m
END)[1];

-- `day_zero` is NULL unless the file has Excel's day numbers.
CREATE MACRO iso_text(cell, first_part, day_zero, horizon) AS
list_transform([trimmed(cell)], lambda s: CASE
    WHEN regexp_matches(s, '^\d{4}[-/.]\d\d?[-/.]\d')
        THEN regexp_replace(s, '^(\d+).(\d+).(\d+)', '\1-\2-\3')
    WHEN regexp_matches(s, '^\d\d?\. ?\d\d?\. ?\d{4}\b')
        THEN regexp_replace(s, '^(\d+)\. ?(\d+)\. ?(\d+),?', '\3-\2-\1')
    WHEN regexp_matches(s, '^\d\d?\.\d\d?\.\d\d\b')
        THEN if(try_cast(regexp_replace(s, '^(\d+)\.(\d+)\.(\d\d).*', '20\3-\2-\1') AS DATE) > horizon, '19', '20')
            || regexp_replace(s, '^(\d+)\.(\d+)\.(\d+),?', '\3-\2-\1')
    WHEN regexp_matches(s, '^\d\d?[-/]\d\d?[-/]\d{4}\b') THEN CASE
        WHEN first_part = 'month' THEN regexp_replace(s, '^(\d+).(\d+).(\d+),?', '\3-\1-\2')
        WHEN first_part = 'day' OR first_part_of(s) IS NULL
            THEN regexp_replace(s, '^(\d+).(\d+).(\d+),?', '\3-\2-\1')
    END
    WHEN regexp_full_match(s, '\d{8}(\.0)?') THEN s[:4] || '-' || s[5:6] || '-' || s[7:8]
    WHEN day_zero IS NOT NULL AND regexp_full_match(s, '\d{5}([.,]\d+)?') THEN (day_zero::TIMESTAMP
        + to_milliseconds(round(try_cast(replace(s, ',', '.') AS DOUBLE) * 86400000)::BIGINT))::VARCHAR
    ELSE try_strptime(s, ['%d %b %Y', '%d %B %Y', '%d-%b-%Y', '%d%b%Y', '%b %d, %Y', '%B %d, %Y'])::VARCHAR
END)[1];

CREATE MACRO clock_time(iso) AS coalesce(
    try_strptime(iso, ['%Y-%m-%d %I:%M:%S %p', '%Y-%m-%d %I:%M %p']),
    try_cast(regexp_replace(iso, '(:\d\d) ?(Z|[-+]\d\d(:?\d\d)?)$', '\1') AS TIMESTAMP)
);

CREATE MACRO has_offset(cell) AS regexp_matches(cell, ':\d\d(\.\d+)? ?([-+]\d|[A-Z]{3})');

CREATE MACRO read_timestamp(iso) AS list_transform([iso], lambda t: CASE
    WHEN has_offset(t) THEN make_timestamp(epoch_us(try_cast(
        regexp_replace(regexp_replace(t, '([ T]\d+:\d\d) ?([-+])', '\1:00\2'), ' ([-+]\d)', '\1') AS TIMESTAMPTZ
    )))
    ELSE clock_time(t)
END)[1];

CREATE MACRO is_utc(cell) AS regexp_matches(cell, ':\d\d(\.\d+)? ?(Z|UTC|GMT|[-+]00(:?00)?)\s*$');

-- A time in UTC does not say which day was meant. Any other counts on the day as written.
CREATE MACRO read_date(iso, zone) AS list_transform([iso], lambda t: CASE
    WHEN is_utc(t) THEN timezone(zone, timezone('UTC', clock_time(regexp_replace(t, ' ?(UTC|GMT)$', ''))))
    ELSE clock_time(t)
END::DATE)[1];
