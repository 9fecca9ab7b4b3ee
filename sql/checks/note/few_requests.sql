-- Too few requests for a p99.
iif(@few_requests(f),
    printf('only %d completed; it takes 300 requests to bound p99', f.completed), NULL)
