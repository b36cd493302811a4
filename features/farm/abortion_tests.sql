-- One row per holding and disease. Where the extract gives no reason, the diseases of the
-- mandatory abortion examination count.
SELECT
    holding,
    disease::VARCHAR AS disease,
    count(*) / $years AS "abortion_tests_for_{disease}",
    count_if(result = 'positive') / $years AS "abortion_positives_for_{disease}",
    sum(count(*)) OVER (PARTITION BY holding) / $years AS abortion_tests_per_year
FROM lab_results
SEMI JOIN wanted USING (holding)
WHERE known_on < $as_of AND sampled_on >= $covered
    AND sampled_on < $covered::DATE + round($years::DOUBLE * 365.25)::INTEGER
    AND coalesce(reason::VARCHAR, 'abortion') = 'abortion'
    AND list_contains($diseases, disease::VARCHAR)
GROUP BY holding, disease;
