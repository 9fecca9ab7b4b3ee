-- Whether the stretch $1 is over 1.1 + 2.5 / sqrt(n), which random arrivals hardly ever cause. Not
-- every SQLite has sqrt().
(($1 - 1.1) * abs($1 - 1.1) * coalesce(@sent, 300) > 6.25)
