-- Whether the run $1 shows, at a light load, that its prompts take long to read.
($1.x <= 4 AND $1.median_ttft_ms >= 250 AND $1.total_input_tokens >= 1000 * $1.completed)
