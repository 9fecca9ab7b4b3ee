-- The GPU was slowed by heat.
@given(gpu_logs; iif(f.run_id IN (SELECT run_id FROM gpu_logs), (
    SELECT printf('the GPU was slowed by heat in %.0f%% of %d samples', 100 * thermal_share, samples)
        || iif(max_temp_c IS NULL, '', printf(', and reached %.0f C', max_temp_c))
    FROM gpu_health WHERE run_id = f.run_id AND thermal_share > 0.05), NULL))
