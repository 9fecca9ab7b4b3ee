-- Whether the replies of a row of runs come token by token. Embeddings and scores don't.
(kind IN @kinds(served) AND iif(variant IS NULL, 1, variant NOT GLOB '*endpoint=[ers]*'))
