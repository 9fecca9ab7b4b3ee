-- Too few requests for a p99.
iif(f.kind IN @kinds(served) AND f.completed BETWEEN 1 AND 299,
    printf('only %d completed; it takes 300 requests to bound p99', f.completed), NULL)
