-- The points of the page, with the median speedup of a batch size's repeats.
SELECT
    series_id, point_id, @common_model(p) AS common_model, setup, workload,
    @columns(series+load -model), kv_pool_tokens, n, completed, failed, warnings,
    @columns(pooled), max_temp_c, thermal_share,
    @each(ranged) $name_min, $name_max,
    iif(kind = 'batch', (SELECT median(speedup) FROM batch_scaling WHERE point_id = p.point_id), NULL)
        AS speedup
FROM points AS p
