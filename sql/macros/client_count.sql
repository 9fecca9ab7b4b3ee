-- The finding $2, with the count that benchdb's own client recorded as $1; NULL if it is 0 or absent.
iif(f.tool = 'benchdb' AND @extra($1) > 0,
    printf($2, @extra($1)), NULL)
