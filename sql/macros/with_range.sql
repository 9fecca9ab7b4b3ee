-- Inside an @each: the column, its least and its most.
$name, -- $meaning
    $name_min, $name_max,
