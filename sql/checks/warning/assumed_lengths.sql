-- SGLang's client credits a reply with the length asked for if the server counts none. Its own API
-- always counts, and a chunk for each token confirms the count.
iif(f.tool = 'sglang' AND json_extract(f.extra, '$.total_output_tokens_retokenized') < 0.75 * f.total_output_tokens
    AND coalesce(json_extract(f.extra, '$.backend'), '') NOT IN ('sglang', 'sglang-native')
    AND coalesce(f.tokens_per_chunk / coalesce(f.accept_length, 1), 2) > 1.25,
    printf('%d output tokens were counted, but the replies hold %d, so throughput may be too high',
           f.total_output_tokens, json_extract(f.extra, '$.total_output_tokens_retokenized')),
    NULL)
