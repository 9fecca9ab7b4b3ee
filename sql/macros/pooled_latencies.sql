-- Inside @pools: the requests of the point `l`, each with its latency of kind `k` as ms.
(SELECT run_id, seq, @latency_of(q; k.metric) AS ms FROM requests AS q
            WHERE run_id IN (SELECT run_id FROM current_runs WHERE point_id = l.point_id))
