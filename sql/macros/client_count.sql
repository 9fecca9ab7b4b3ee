-- The finding $2, with the count that benchdb's own client recorded as $1; NULL if it is 0 or absent.
iif(f.tool = 'benchdb' AND json_extract(f.extra, '$.$1') > 0,
    printf($2, json_extract(f.extra, '$.$1')), NULL)
