-- The runs that may have a say in each other's labels, with the fields of labels/siblings.h.
-- ?1 is the rank of what a path gave.
WITH numbers AS NOT MATERIALIZED (
    -- Settings that are a plain number. One that equals its run's load has a marked copy.
    SELECT run_id, key, EXISTS (SELECT * FROM evidence WHERE run_id = e.run_id AND key = '(' || e.key || ')') AS marked,
        coalesce((SELECT value FROM evidence WHERE run_id = e.run_id AND key = 'sweep' AND rank = ?1), '') AS sweep
    FROM evidence AS e
    WHERE typeof(value) = 'text' AND value GLOB '[0-9]*' AND value NOT GLOB '*[^0-9.]*'
)
SELECT
    run_id, coalesce(k.kin_key, (SELECT series_key FROM series_keys WHERE series_id = r.series_id)), k.doubts,
    iif(k.requests, NULL, x), concurrency, request_rate, batch_size,
    -- llama-bench and transformers count repetitions, not requests.
    iif((x IS NULL OR k.requests) AND coalesce(concurrency, request_rate, batch_size) IS NULL
            AND (kind = 'serving' OR kind = 'offline' AND request_throughput NOT NULL
                AND tool NOT IN ('llama-bench', 'transformers')),
        completed + coalesce(failed, 0), NULL),
    iif(isl IS NULL AND lengths_count, 1.0 * total_input_tokens / completed, NULL),
    iif(osl IS NULL AND lengths_count, 1.0 * total_output_tokens / completed, NULL),
    NOT worked OR failed > completed, run_id IN benchdb_frozen,
    k.dropped, k.requests, k.input, k.output,
    -- Another run of the sweep has that setting at a number that is not its load.
    iif(k.doubts IS NULL, 0, EXISTS (
        SELECT * FROM numbers WHERE run_id = r.run_id AND marked
            AND (sweep, key) IN (SELECT sweep, key FROM numbers WHERE NOT marked)))
FROM (
    SELECT *,
        batch_size IS NULL AND coalesce(x_name, 'requests') IN ('concurrency', 'request_rate', 'requests')
            AS lengths_count
    FROM runs WHERE NOT superseded
) AS r
LEFT JOIN benchdb_kin AS k USING (run_id)
WHERE k.run_id NOT NULL OR isl IS NULL OR osl IS NULL OR x IS NULL
    OR series_id IN (SELECT series_id FROM benchdb_kin JOIN series_keys ON series_key = kin_key);
