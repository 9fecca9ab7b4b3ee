-- The stored time $1 in Unix seconds.
((julianday($1) - 2440587.5) * 86400)
