median($1)
