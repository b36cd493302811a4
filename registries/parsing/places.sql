-- One row per unbroken run of one part's rows. Each line that was skipped starts another.

INSERT INTO places
SELECT $start + before, $file, $first_row + before + max(lines) - 1
FROM unnest($skipped::BIGINT[]) WITH ORDINALITY AS skipped(before, lines)
WHERE before < $rows
GROUP BY before;
