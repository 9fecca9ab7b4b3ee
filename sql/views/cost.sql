CREATE VIEW cost AS
-- What one run's tokens cost. Dollars are NULL without a row in prices or a GPU count, and joules
-- without a GPU log whose power readings cover the run and its GPUs.
SELECT
    l.*,
    p.usd_per_gpu_hour, -- dollars, from prices
    p.usd_per_gpu_hour * 1e6 / 3600 / g.output_tput_per_cluster_gpu
        AS usd_per_m_output_tokens, -- dollars per million output tokens, all GPUs counted
    p.usd_per_gpu_hour * 1e6 / 3600 / g.tput_per_gpu
        AS usd_per_m_tokens, -- dollars per million input and output tokens
    (SELECT power_w FROM benchdb_energy WHERE run_id = l.run_id AND fault IS NULL)
        / (SELECT output_throughput FROM runs WHERE run_id = l.run_id)
        AS joules_per_output_token -- J; mean power times the GPUs at work, over output tokens/s
FROM run_labels AS l
JOIN per_gpu AS g USING (run_id)
LEFT JOIN prices AS p ON p.hardware = l.hardware;
