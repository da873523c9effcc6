cell: lstm
depth: 2
width: 256
input_size: 80
