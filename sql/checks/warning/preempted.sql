-- The server ran out of KV space and put requests back.
@of_server(iif(s.preemptions > 0,
    printf('the server preempted requests %d times for want of KV space', s.preemptions), NULL))
