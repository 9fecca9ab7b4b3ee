-- On a row of runs: the share of its requests that failed, where its file gives that in place of a count.
json_extract(extra, '$.failed_share')
