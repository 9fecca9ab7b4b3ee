-- NOT superseded, for a pass over all runs that reads nothing but an index.
run_id NOT IN (SELECT run_id FROM runs WHERE superseded)
