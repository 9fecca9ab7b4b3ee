-- Inputs or outputs were far longer than asked for. A chat template adds some tokens to each input,
-- and prefixes, images and earlier turns add many.
iif(f.isl IS NULL AND f.osl IS NULL, NULL, nullif(ltrim(
    iif(f.mean_input > 1.5 * f.isl + 100 AND coalesce(f.dataset, '') NOT LIKE '%image%' AND NOT EXISTS (
            SELECT 1 FROM (SELECT '%prefix%' AS cause UNION ALL VALUES ('%turns=%'), ('%image%'), ('%audio%'), ('%video%'))
            WHERE f.variant LIKE cause),
        printf('; inputs averaged %.0f tokens, but %d were asked for', f.mean_input, f.isl), '') ||
    iif(f.mean_output > 1.5 * f.osl + 2 AND f.osl > 0,
        printf('; outputs averaged %.0f tokens, but %d were asked for', f.mean_output, f.osl), ''),
    '; '), ''))
