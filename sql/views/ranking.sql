CREATE VIEW ranking AS
-- One curve at its best point that meets the SLO or likely does, among those of its model, workload
-- and kind of run. `benchdb best` prints it, and can also rank by any figure and size a deployment.
SELECT
    model, -- under its hub name, where a local path stands for one
    workload, setup, series_id, config, hardware, gpus,
    rank, -- 1 is best, by score; NULL if no point meets the SLO, or it lacks the figure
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
    verdict, -- meets, borderline if only just, or likely; without such a point, unsure, fails, or doubted if none can be believed
    unsure_x, -- the highest load above x that may still meet the SLO
    failing_limit, -- where every load fails: what broke at the one that came nearest
    figure, -- what ranks it: output tokens/s per GPU, else the first figure that its rivals have
    score, -- that figure at x
    proven_x, -- the best load that is proven to meet the SLO
    estimated_x, -- where a latency reaches its limit between x and the next measured load; NULL if none does
    estimated_score, -- the figure there, estimated
    rank_without_slo, -- its place with no limits on latency; NULL if too many requests fail at every load
    kind -- serving, offline or batch; only the first has limits on latency
FROM benchdb_ranking;
