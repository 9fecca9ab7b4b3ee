CREATE VIEW overview AS
-- One profile: how many runs it holds, of what, and from when. The three averages are over its
-- transformers scenarios, whatever their models, and are NULL without any.
SELECT
    profile,
    count(*) AS runs, -- not counting superseded ones
    count(DISTINCT model) AS models, -- known ones
    count(DISTINCT config) AS configs, -- known ones
    count(DISTINCT hardware) AS hardware_kinds, -- known ones
    min(measured_at) AS first_measured_at, -- NULL if no run has a date
    max(measured_at) AS last_measured_at, -- NULL if no run has a date
    avg(mean_e2e_ms / 1000) FILTER (WHERE tool = 'transformers') AS avg_latency_seconds, -- s
    avg(output_throughput) FILTER (WHERE tool = 'transformers') AS avg_tokens_per_second, -- tokens/s
    avg(mean_ttft_ms / 1000) FILTER (WHERE tool = 'transformers') AS avg_time_to_first_token -- s
FROM current_runs
GROUP BY profile;
