-- Several tokens came in each chunk.
iif(f.tokens_per_chunk > 1.05,
    printf('%.2f tokens came in each chunk, so ITL is not the time per token; use TPOT',
        f.tokens_per_chunk), NULL)
