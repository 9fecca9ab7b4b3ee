-- For a row of runs: how many times as long it took as its rate allows, but for $1 seconds.
(request_rate * (coalesce(1.0 * completed / @sent, 1) / request_throughput - $1 / coalesce(@sent, 300)))
