-- Format 1. Later formats only add, so that users' own views and queries keep working.

CREATE TABLE runs (
    -- One measured run, from any tool. Views leave out the superseded ones.
    run_id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused
    run_key TEXT NOT NULL, -- hash of the record's values; the same in every warehouse
    series_id INTEGER NOT NULL REFERENCES series_keys, -- the curve that the run lies on
    point_id INTEGER NOT NULL REFERENCES point_keys, -- shared by the repeats of one load
    source_id INTEGER NOT NULL REFERENCES sources, -- the file that it came from
    record INTEGER NOT NULL, -- position in that file, from 1
    superseded INTEGER NOT NULL DEFAULT 0, -- 1 once every file that held it was rewritten without it
    tool TEXT, -- the program that measured; NULL if the record doesn't show which
    tool_version TEXT, -- NULL if not recorded
    kind TEXT NOT NULL, -- serving, offline or batch
    measured_at TEXT, -- ISO 8601, with a zone only if the source has one; NULL if not recorded
    commit_id TEXT, -- commit of the code under test; NULL if not recorded
    profile TEXT NOT NULL, -- the host or team; from the path, else the hardware, else 'default'
    sweep TEXT, -- the experiment; NULL if the path has no part for it
    config TEXT, -- the set-up; NULL if the path has no part for it
    variant TEXT, -- other settings that make runs unlike, as sorted key=value; NULL if none
    x_name TEXT, -- what the series varies; NULL for an offline run with no batch size
    x REAL, -- its value; NULL with neither rate nor cap, which lies at the end of a rate curve
    seed INTEGER, -- NULL if not recorded
    model TEXT, -- NULL if unknown
    framework TEXT, -- the engine under test; NULL if unknown
    framework_version TEXT, -- NULL if unknown
    precision TEXT, -- of the weights; NULL if unknown
    hardware TEXT, -- the accelerator's short name, such as h100; NULL if unknown
    gpus INTEGER, -- every GPU of the deployment; NULL if unknown
    gpus_from TEXT, -- the evidence for gpus; NULL when gpus is
    tp INTEGER, -- tensor-parallel size; NULL if unknown
    pp INTEGER, -- pipeline-parallel size; NULL if unknown
    ep INTEGER, -- expert-parallel size; NULL if unknown
    dp INTEGER, -- data-parallel size; NULL if unknown
    dp_attention INTEGER, -- 1 if attention is data-parallel, else 0; NULL if unknown
    kv_pool_tokens INTEGER, -- tokens that one replica's KV cache holds; NULL if unknown
    prefill_gpus INTEGER, -- GPUs of all prefill workers; NULL if aggregated or unknown
    prefill_workers INTEGER, -- prefill workers; NULL if aggregated or unknown
    prefill_tp INTEGER, -- tensor-parallel size of a prefill worker; NULL if aggregated or unknown
    prefill_ep INTEGER, -- expert-parallel size of a prefill worker; NULL if aggregated or unknown
    prefill_dp INTEGER, -- data-parallel size of a prefill worker; NULL if aggregated or unknown
    decode_gpus INTEGER, -- GPUs of all decode workers; NULL if aggregated or unknown
    decode_workers INTEGER, -- decode workers; NULL if aggregated or unknown
    decode_tp INTEGER, -- tensor-parallel size of a decode worker; NULL if aggregated or unknown
    decode_ep INTEGER, -- expert-parallel size of a decode worker; NULL if aggregated or unknown
    decode_dp INTEGER, -- data-parallel size of a decode worker; NULL if aggregated or unknown
    dataset TEXT, -- NULL if not recorded
    concurrency INTEGER, -- the cap on requests in flight that was asked for; NULL if none
    request_rate REAL, -- requests/s asked for; NULL if unlimited
    batch_size INTEGER, -- sequences or clips at once; NULL for serving runs
    isl INTEGER, -- input tokens asked for; NULL if unknown or set by the dataset
    osl INTEGER, -- output tokens asked for; NULL if unknown or set by the dataset
    duration_s REAL, -- s; what the throughputs divide by; NULL if not recorded
    completed INTEGER, -- requests or iterations that the tool counts as successes; NULL if not recorded
    failed INTEGER, -- requests that failed; NULL if the record can't show it
    total_input_tokens INTEGER, -- over completed requests; NULL if not recorded
    total_output_tokens INTEGER, -- over completed requests, reasoning included; NULL if not recorded
    total_cached_tokens INTEGER, -- input tokens served from a prefix cache; NULL if not recorded
    request_throughput REAL, -- requests/s; NULL if not recorded
    output_throughput REAL, -- output tokens/s; NULL if not recorded
    total_throughput REAL, -- input and output tokens/s; NULL if not recorded
    accept_length REAL, -- tokens per speculative step; NULL without speculation
    audio_s REAL, -- s; the length of one clip; NULL but for batch-bench
    error TEXT, -- why the whole run failed, in one redacted line; NULL if it didn't, or didn't say
    worked INTEGER AS (completed IS NOT 0 AND error IS NULL), -- 0 with completed = 0 or an error, else 1
    window_start_s REAL, -- Unix s when measuring began, a time without a zone taken as UTC; NULL if unknown
    window_end_s REAL, -- Unix s when measuring ended, likewise; NULL if unknown
    mean_ttft_ms REAL, -- ms; mean of TTFT; NULL if not measured or nothing completed
    median_ttft_ms REAL, -- ms; median of TTFT; NULL if not measured or nothing completed
    std_ttft_ms REAL, -- ms; population deviation of TTFT; NULL if not measured or nothing completed
    p90_ttft_ms REAL, -- ms; 90th percentile of TTFT; NULL if not measured or nothing completed
    p95_ttft_ms REAL, -- ms; 95th percentile of TTFT; NULL if not measured or nothing completed
    p99_ttft_ms REAL, -- ms; 99th percentile of TTFT; NULL if not measured or nothing completed
    mean_tpot_ms REAL, -- ms; mean of TPOT; NULL if not measured or nothing completed
    median_tpot_ms REAL, -- ms; median of TPOT; NULL if not measured or nothing completed
    std_tpot_ms REAL, -- ms; population deviation of TPOT; NULL if not measured or nothing completed
    p90_tpot_ms REAL, -- ms; 90th percentile of TPOT; NULL if not measured or nothing completed
    p95_tpot_ms REAL, -- ms; 95th percentile of TPOT; NULL if not measured or nothing completed
    p99_tpot_ms REAL, -- ms; 99th percentile of TPOT; NULL if not measured or nothing completed
    mean_itl_ms REAL, -- ms; mean of ITL; NULL if not measured or nothing completed
    median_itl_ms REAL, -- ms; median of ITL; NULL if not measured or nothing completed
    std_itl_ms REAL, -- ms; population deviation of ITL; NULL if not measured or nothing completed
    p90_itl_ms REAL, -- ms; 90th percentile of ITL; NULL if not measured or nothing completed
    p95_itl_ms REAL, -- ms; 95th percentile of ITL; NULL if not measured or nothing completed
    p99_itl_ms REAL, -- ms; 99th percentile of ITL; NULL if not measured or nothing completed
    mean_e2e_ms REAL, -- ms; mean of e2e latency; NULL if not measured or nothing completed
    median_e2e_ms REAL, -- ms; median of e2e latency; NULL if not measured or nothing completed
    std_e2e_ms REAL, -- ms; population deviation of e2e latency; NULL if not measured or nothing completed
    p90_e2e_ms REAL, -- ms; 90th percentile of e2e latency; NULL if not measured or nothing completed
    p95_e2e_ms REAL, -- ms; 95th percentile of e2e latency; NULL if not measured or nothing completed
    p99_e2e_ms REAL, -- ms; 99th percentile of e2e latency; NULL if not measured or nothing completed
    extra TEXT NOT NULL -- JSON object of the record's other results and harmless settings
);
-- Views join on the ids. The second index also gives a point's repeats in the order measured.
CREATE INDEX runs_by_profile ON runs (profile, series_id, point_id);
CREATE INDEX runs_by_point ON runs (point_id, measured_at, seed, record, run_key);

CREATE TABLE sources (
    -- One imported file.
    source_id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused
    path TEXT NOT NULL, -- absolute
    format TEXT NOT NULL, -- the importer that read it
    imported_at TEXT NOT NULL, -- ISO 8601 in UTC; when it was last read
    merged INTEGER NOT NULL, -- 1 if it came with benchdb merge, so the path may be another host's
    folder TEXT NOT NULL, -- the path without the file's name
    stem TEXT NOT NULL, -- the name without suffixes, which a result shares with its GPU log
    UNIQUE (path, merged)
);
CREATE INDEX sources_by_stem ON sources (folder, stem);

CREATE TABLE requests (
    -- One request sent, or one iteration of an offline run. Warm-up requests are not stored.
    run_id INTEGER NOT NULL REFERENCES runs, -- the run that sent it
    seq INTEGER NOT NULL, -- position in the run, from 1
    status TEXT NOT NULL, -- ok, failed, or empty: no error but no token, which tools count as a success
    error TEXT, -- one redacted line; NULL unless it failed and the tool says why
    start_s REAL, -- s after the run's first request; NULL if not recorded
    input_tokens INTEGER, -- NULL if not recorded
    output_tokens INTEGER, -- NULL if not recorded
    chunks INTEGER, -- streamed chunks with content; NULL unless ok and recorded
    ttft_ms REAL, -- ms from send to first token; NULL unless ok and streamed
    tpot_ms REAL, -- ms; (e2e - TTFT) / (output_tokens - 1); NULL unless ok with two tokens or more
    itl_mean_ms REAL, -- ms; the mean gap between chunks; NULL unless ok with two chunks or more
    e2e_ms REAL, -- ms from send to last token; NULL unless ok and recorded
    PRIMARY KEY (run_id, seq)
) WITHOUT ROWID;

CREATE TABLE request_totals (
    -- Sums over one run's rows in requests. A run without request data has no row.
    run_id INTEGER PRIMARY KEY REFERENCES runs, -- the run
    sent INTEGER NOT NULL, -- all its rows
    ok INTEGER NOT NULL, -- rows with status ok
    empty INTEGER NOT NULL, -- rows with status empty
    complete INTEGER NOT NULL, -- 1 if the rows cover every request that the summary counts
    cut INTEGER NOT NULL, -- 1 if they don't, and are a sample or come from a separate file
    without_ttft INTEGER NOT NULL, -- ok rows that can't be judged by a TTFT limit
    without_tpot INTEGER NOT NULL, -- ok rows that can't be judged by a TPOT limit
    without_e2e INTEGER NOT NULL, -- ok rows that can't be judged by an e2e limit
    output_tokens INTEGER, -- over rows that didn't fail; NULL if any lacks the count
    chunks INTEGER, -- over ok rows; NULL if any lacks the count
    median_ttft_ms REAL -- ms, over ok rows; NULL if none has a TTFT
);

CREATE TABLE gap_blobs (
    -- Every chunk gap of one run's ok requests. Read it with gaps(run_id) in benchdb sql.
    run_id INTEGER PRIMARY KEY REFERENCES runs, -- the run
    packed BLOB NOT NULL -- whole microseconds, packed as docs/architecture.md describes
);

CREATE TABLE gpu_logs (
    -- One GPU log. A run may have several.
    log_id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused
    log_key TEXT NOT NULL, -- hash of its samples
    source_id INTEGER NOT NULL REFERENCES sources, -- the file that it came from
    run_id INTEGER REFERENCES runs, -- NULL if it belongs to no run
    gpu_name TEXT, -- as the log gives it; NULL if it has none, or several
    started_at TEXT -- the time of its first sample; NULL if it has no times
);
CREATE INDEX gpu_logs_by_run ON gpu_logs (run_id);
CREATE INDEX gpu_logs_by_key ON gpu_logs (log_key, run_id);
CREATE INDEX gpu_logs_by_source ON gpu_logs (source_id);

CREATE TABLE gpu_samples (
    -- One GPU at one tick.
    log_id INTEGER NOT NULL REFERENCES gpu_logs, -- the log that holds it
    source_id INTEGER NOT NULL REFERENCES sources, -- that log's file
    run_id INTEGER REFERENCES runs, -- NULL if the log belongs to no run
    gpu INTEGER, -- the GPU's index; NULL if the log has none
    sampled_at TEXT, -- ISO 8601, with a zone only if the log has one; NULL if it has no times
    temperature_c REAL, -- degrees Celsius; NULL if not logged
    power_w REAL, -- W; NULL if not logged
    sm_mhz REAL, -- MHz; NULL if not logged
    utilization_pct REAL, -- percent; NULL if not logged
    memory_mib REAL, -- MiB in use; NULL if not logged
    throttle_reasons INTEGER, -- NVML's clock event bits; NULL if not logged
    counted INTEGER NOT NULL -- 0 for an idle GPU, or outside the run's time window; else 1
);
CREATE INDEX gpu_samples_by_run ON gpu_samples (run_id, log_id);

CREATE TABLE environments (
    -- One profile's environment.json.
    profile TEXT PRIMARY KEY NOT NULL, -- as in runs
    document TEXT NOT NULL -- the JSON, without keys that may hold secrets
);

CREATE TABLE slo (
    -- The limits that a good request stays under. It has one row; change it with UPDATE.
    ttft_ms REAL CHECK (ttft_ms BETWEEN 0 AND 9e99), -- ms; NULL for no limit
    tpot_ms REAL CHECK (tpot_ms BETWEEN 0 AND 9e99), -- ms; NULL for no limit
    e2e_ms REAL CHECK (e2e_ms BETWEEN 0 AND 9e99), -- ms; NULL for no limit
    attainment REAL NOT NULL DEFAULT 0.9 CHECK (attainment BETWEEN 0 AND 1) -- share of requests that must be good
);
CREATE UNIQUE INDEX slo_has_one_row ON slo (attainment IS NULL);
INSERT INTO slo VALUES (1000, 100, NULL, 0.9);

CREATE TABLE prices (
    -- What one kind of hardware costs. Empty until you INSERT into it.
    hardware TEXT PRIMARY KEY NOT NULL COLLATE NOCASE, -- as in runs
    usd_per_gpu_hour REAL NOT NULL CHECK (usd_per_gpu_hour BETWEEN 0 AND 9e99) -- dollars
);

CREATE TABLE evidence (
    -- What one source of evidence says about one label of a run. The lowest rank wins.
    run_id INTEGER NOT NULL REFERENCES runs, -- the run
    key TEXT NOT NULL, -- a column of runs, or a key of variant
    rank INTEGER NOT NULL, -- the kind of evidence; docs/labels.md lists them
    value NOT NULL, -- a number or text
    PRIMARY KEY (run_id, key, rank)
) WITHOUT ROWID;

CREATE TABLE records (
    -- Bookkeeping: one distinct record. A raw result and its processed row are two records of one run.
    record_key TEXT NOT NULL UNIQUE, -- hash of its values
    run_id INTEGER REFERENCES runs, -- NULL once the run was removed, which keeps it away
    grade INTEGER NOT NULL, -- how much it tells; a run takes its numbers from its highest grade
    family INTEGER, -- which three numbers identify its run; NULL if it lacks them
    match_count REAL, -- the concurrency, or the completed requests; NULL when family is
    match_first REAL, -- ms; the first identifying latency; NULL when family is
    match_second REAL, -- ms; the second; NULL when family is
    tolerance REAL -- ms; how far its format rounds them; NULL when family is
);
CREATE INDEX records_by_run ON records (run_id);
CREATE INDEX records_by_match ON records (family, grade, match_count, match_first) WHERE family NOT NULL;

CREATE TABLE holdings (
    -- Bookkeeping: one file holds, or once held, one run.
    source_id INTEGER NOT NULL REFERENCES sources, -- the file
    run_id INTEGER NOT NULL REFERENCES runs, -- the run
    record INTEGER NOT NULL, -- its position in the file, from 1
    held INTEGER NOT NULL, -- 0 once the file was read whole without it
    PRIMARY KEY (source_id, run_id)
) WITHOUT ROWID;
CREATE INDEX holdings_by_run ON holdings (run_id, held);

CREATE TABLE seen_files (
    -- Bookkeeping: one file that needn't be read again until its stamp changes.
    path TEXT PRIMARY KEY NOT NULL, -- absolute
    stamp INTEGER NOT NULL, -- hash of the size and time of it and its sidecars
    version INTEGER NOT NULL, -- of the importer that read it; -1 if it was skipped for a reason that is checked each time
    source_id INTEGER REFERENCES sources -- NULL if it was skipped
) WITHOUT ROWID;

CREATE TABLE removed_logs (
    -- Bookkeeping: one GPU log that went with a removed run, and stays away.
    log_key TEXT PRIMARY KEY NOT NULL -- as in gpu_logs
) WITHOUT ROWID;

CREATE TABLE series_keys (
    -- Bookkeeping: gives each series its id.
    series_id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused
    series_key TEXT NOT NULL UNIQUE -- hash of what its runs agree in
);

CREATE TABLE point_keys (
    -- Bookkeeping: gives each point its id.
    point_id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused
    point_key TEXT NOT NULL UNIQUE -- hash of its series and load
);

CREATE TABLE managed_views (
    -- Bookkeeping: one view that benchdb made and keeps up to date. Any other view is yours.
    name TEXT PRIMARY KEY NOT NULL -- as in sqlite_master
) WITHOUT ROWID;
