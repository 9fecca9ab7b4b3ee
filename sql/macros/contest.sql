-- Of a run `r` and its row `n` of benchdb_names: what the curves that are rivals have in common.
json_array(n.model, n.workload, r.kind, iif(n.series_id IS NULL, r.series_id, 0))
