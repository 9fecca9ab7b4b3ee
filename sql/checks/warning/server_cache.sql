-- The server's prefix cache served more than the workload explains.
-- benchdb's client says how much it meant to share. Another's random prompts share nothing, unless
-- its variant says so. warm_cache covers a run whose replies counted their cached tokens.
@of_server((
    SELECT printf('the prefix cache served %.0f%% of the input, and the workload explains %.0f%%',
        100 * s.prefix_hit_rate, 100 * meant)
    FROM (
        SELECT CASE
            WHEN f.tool = 'benchdb' THEN coalesce(json_extract(f.extra, '$.shared_input_share'), 0)
            WHEN f.isl NOT NULL AND coalesce(f.variant, '') NOT GLOB '*prefix*'
                AND coalesce(f.variant, '') NOT GLOB '*turn*' AND coalesce(f.variant, '') NOT GLOB '*shared*'
                THEN 0 END AS meant)
    WHERE s.prefix_hit_rate > meant + max(0.1, (1 - meant) / 2.0) AND coalesce(f.total_cached_tokens, 0) = 0))
