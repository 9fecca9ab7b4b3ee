-- In a trigger: the same for a row of a GPU log, with the log's own figures.
@forget_run($1); DELETE FROM benchdb_gpu_figures WHERE owner = coalesce($1.run_id, -$1.log_id); @forget_figures
