-- On a row of runs: the share of its requests that failed, where its file gives that in place of a count.
iif(instr(extra, 'failed_share'), json_extract(extra, '$.failed_share'), NULL)
