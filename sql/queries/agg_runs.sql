-- The runs behind `export agg`.
SELECT r.*, g.tput_per_gpu, g.output_tput_per_gpu, g.input_tput_per_gpu
FROM current_runs AS r
JOIN per_gpu AS g USING (run_id)
WHERE r.kind IN @kinds(served)
