-- The run's GPU log can't support a figure for energy.
@given(gpu_logs; iif(f.run_id IN (SELECT run_id FROM gpu_logs),
    (SELECT 'energy is unknown, since ' || fault FROM benchdb_energy WHERE run_id = f.run_id), NULL))
