-- The latencies of run ?1.
SELECT ttft_ms, tpot_ms, e2e_ms FROM requests WHERE run_id = ?1 AND status = 'ok'
