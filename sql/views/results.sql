CREATE VIEW results AS
-- One run that is not superseded, with what matters first, and then the other columns of runs.
SELECT
    model,
    coalesce(short_name, config) AS setup, -- a short name for what was under test, unique within its model
    workload, -- input/output tokens and the dataset; ~ marks measured means; NULL if unknown
    x_name, x, output_throughput, request_throughput, total_throughput,
    median_ttft_ms, p99_ttft_ms, median_tpot_ms, p99_tpot_ms, median_e2e_ms, p99_e2e_ms,
    (SELECT path FROM sources WHERE source_id = r.source_id) AS path, -- the file that it came from
    @lengths(,)
    run_id, series_id, point_id, source_id, record, worked,
    @columns(stored -model -x_name -x -output_throughput -request_throughput -total_throughput
        -median_ttft_ms -p99_ttft_ms -median_tpot_ms -p99_tpot_ms -median_e2e_ms -p99_e2e_ms), extra
FROM runs AS r
@names
WHERE NOT superseded;
