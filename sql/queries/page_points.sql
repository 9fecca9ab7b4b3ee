-- The points of the page, with the medians of what other views give for each run.
SELECT
    series_id, point_id, @common_model(p) AS common_model, setup, workload,
    @columns(series+load -model), kind IN @kinds(served) AS served, @streams AS streams,
    model, input_length, output_length, depth, kv_pool_tokens, n, completed, failed, warnings,
    @columns(pooled), max_temp_c, thermal_share,
    @each(ranged) $name_min, $name_max,
    iif(kind IN @kinds(of_clips), @median(speedup; batch_scaling WHERE point_id = p.point_id), NULL) AS speedup,
    iif(kind IN @kinds(of_clips), @median(realtime_factor; batch_scaling WHERE point_id = p.point_id), NULL) AS realtime_factor,
    iif(point_id IN (SELECT point_id FROM gpu_logs CROSS JOIN current_runs USING (run_id)),
        @median(joules_per_output_token; cost WHERE point_id = p.point_id), NULL) AS joules_per_output_token
FROM points AS p
