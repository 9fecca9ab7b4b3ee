-- The run's GPU log can't support a figure for energy.
iif(f.has_gpu_log,
    (SELECT 'energy is unknown, since ' || fault FROM benchdb_energy WHERE run_id = f.run_id), NULL)
