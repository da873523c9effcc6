DRAM: {temporal: P3 K2}
Buffer: {temporal: C2 P3,2, x: K3,1, keep: [Weights, Outputs]}
