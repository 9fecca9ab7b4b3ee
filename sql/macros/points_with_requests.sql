-- The points whose figures depend on the SLO.
(SELECT point_id FROM request_totals CROSS JOIN runs USING (run_id))
