-- The request data doesn't cover what the summary counts.
@given(request_totals; iif(NOT f.complete,
    printf('the request data has %d requests, but the summary counts %d',
        f.sent, f.completed + coalesce(f.failed, 0)), NULL))
