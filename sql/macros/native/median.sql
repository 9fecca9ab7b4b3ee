(SELECT median($1) FROM $2)
