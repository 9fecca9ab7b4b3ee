-- Inputs or outputs were far shorter than asked for.
iif(f.isl IS NULL AND f.osl IS NULL, NULL, nullif(ltrim(
    iif(f.mean_input < 0.75 * f.isl * f.drawn_share,
        printf('; inputs averaged %.0f tokens of the %d asked for', f.mean_input, f.isl), '') ||
    iif(f.mean_output < 0.75 * f.osl * f.drawn_share AND NOT f.osl_is_cap,
        printf('; outputs averaged %.0f tokens of the %d asked for', f.mean_output, f.osl), ''),
    '; '), ''))
