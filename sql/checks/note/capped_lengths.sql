-- A home-made file gave only a limit on the output, and the replies ended well before it.
iif(f.osl NOT NULL AND f.mean_output < 0.75 * f.osl AND f.osl_is_cap,
    printf('outputs averaged %.0f tokens, of at most %d', f.mean_output, f.osl), NULL)
