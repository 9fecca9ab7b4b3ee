median($name)
