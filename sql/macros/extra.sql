-- In a rule: the member $1 of the run's `extra`.
json_extract(f.extra, '$.' || $1)
