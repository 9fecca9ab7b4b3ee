-- The user's own prompts went to a server whose cache could be neither kept cold nor read.
iif(f.tool = 'benchdb' AND json_extract(f.extra, '$.cache_unknown') AND @of_server(s.prefix_hit_rate) IS NULL,
    'the server doesn''t say whether its prefix cache served these prompts', NULL)
