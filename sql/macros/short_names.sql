-- The columns setup and workload for the row $1, which has series_id and config.
coalesce((SELECT setup FROM benchdb_names WHERE series_id = $1.series_id), $1.config)
    AS setup, -- a short name for what was under test, unique within its model and workload
(SELECT workload FROM benchdb_names WHERE series_id = $1.series_id)
    AS workload, -- input/output tokens and the dataset; ~ marks measured means; NULL if unknown
