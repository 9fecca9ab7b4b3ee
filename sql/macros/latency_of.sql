-- The latency that $2 names, in row $1 of requests.
CASE $2 WHEN 'ttft' THEN $1.ttft_ms WHEN 'tpot' THEN $1.tpot_ms WHEN 'e2e' THEN $1.e2e_ms
            ELSE iif($1.output_tokens <= 1, NULL, $1.itl_mean_ms) END
