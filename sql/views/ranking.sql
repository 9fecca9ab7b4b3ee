CREATE VIEW ranking AS
-- One serving curve at its best point that meets the SLO, among those of its model and workload.
-- `benchdb best` prints it, and can also rank by cost and size a deployment.
SELECT
    model, -- under its hub name, where a local path stands for one
    workload, setup, series_id, config, hardware, gpus,
    rank, -- 1 is best, by output tokens/s per GPU, or in total where none has a GPU count; NULL if no point meets the SLO, or it lacks that figure
    tied, -- 1 if it is within the repeats' noise of the winner, or within 2%; also on that winner
    x, -- the load of that point; NULL if there is none, or it is the unlimited one
    request_throughput, -- requests/s there
    output_throughput, -- output tokens/s there
    output_tput_per_cluster_gpu, -- output tokens/s over all GPUs there
    basis, -- what the verdict rests on: requests or summary
    warnings, -- the codes of that point's warnings; without one, of the point that came nearest
    usd_per_m_output_tokens, -- dollars per million output tokens; NULL without a row in prices
    replicas, -- the demand over request_throughput, rounded up; NULL but in `benchdb best --demand-rps`
    gpus_needed, -- replicas times gpus
    usd_per_hour, -- dollars for those GPUs
    x_name, -- what x counts
    verdict, -- meets, or borderline if only just; without such a point, unsure or fails
    unsure_x, -- the highest load above x that may still meet the SLO
    failing_limit -- where every load fails: what broke at the one that came nearest
FROM benchdb_ranking;
