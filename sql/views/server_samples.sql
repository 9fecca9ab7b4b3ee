CREATE VIEW server_samples AS
-- One reading of one of the server's metrics during a run, over all of its engines and replicas.
-- A counter counts from the run's start. From a summary there is one row: a gauge's peak, or a
-- counter's gain.
SELECT
    run_id,
    sampled_at, -- ISO 8601 in UTC; NULL if it is from a summary
    name, -- the common name, such as running, waiting, kv_usage or preemptions
    value -- requests, tokens, events, seconds, or a share from 0 to 1
FROM benchdb_server_samples
WHERE run_id IN (SELECT run_id FROM run_labels);
