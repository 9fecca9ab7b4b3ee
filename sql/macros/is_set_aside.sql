-- Whether the ranking sets the point $1 aside. The first test spares most warehouses the second.
($1 IN (SELECT point_id FROM benchdb_doubts) AND $1 IN benchdb_set_aside)
