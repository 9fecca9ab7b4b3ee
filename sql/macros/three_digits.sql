-- The number $1 as text, without an exponent.
printf(iif($1 < 100, '%.3g', '%.0f'), $1)
