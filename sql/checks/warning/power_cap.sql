-- The GPU was held at its power limit.
@given(gpu_logs; iif(f.run_id IN (SELECT run_id FROM gpu_logs), (
    SELECT printf('the GPU was at its power cap in %.0f%% of %d samples', 100 * power_cap_share, samples)
    FROM gpu_health WHERE run_id = f.run_id AND power_cap_share > 0.05), NULL))
