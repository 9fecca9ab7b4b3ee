-- SGLang draws each length below the one asked for, unless --random-range-ratio is 1.
iif(f.tool = 'sglang' AND f.mean_input < 0.75 * f.isl AND f.mean_input >= 0.75 * f.isl * f.drawn_share,
    printf('lengths were drawn at random up to %d in and %d out, and averaged %.0f and %.0f',
           f.isl, f.osl, f.mean_input, f.mean_output),
    NULL)
