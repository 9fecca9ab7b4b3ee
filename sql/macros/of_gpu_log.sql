-- Column $1 of gpu_health for the run `r`. The test first spares a run without a log the lookup.
@given(gpu_logs; iif(run_id IN (SELECT run_id FROM gpu_logs),
    (SELECT $1 FROM gpu_health WHERE run_id = r.run_id), NULL))
