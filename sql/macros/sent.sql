-- The requests that a row of runs sent, as far as it shows them.
(completed + coalesce(failed, 0))
