-- Three columns of a view that has joined @names, and then $1.
input_length, -- tokens as asked for, else the mean measured on its workload; NULL if unknown
output_length, -- likewise
depth$1 -- tokens already in the context; 0 for a llama-bench test without any, else NULL
